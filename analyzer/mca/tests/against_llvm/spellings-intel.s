.intel_syntax noprefix
mov eax, table
mov eax, offset table+4
mov eax, [rip + table - 8]
mov eax, table[rip]
mov eax, DWORD PTR -8[rbp]
mov rax, QWORD PTR fs:40
mov rax, qword ptr fs:[0]
mov eax, [rax + rsp]
mov eax, [1*rax]
mov eax, [rax*4 + rbx + 2*3]
mov eax, [rax][rbx*2]
lea rax, table[0+rax*8]
mov eax, [rax + table@tpoff]
mov rax, 4294967295
mov ebx, 0ffh
mov ebx, 101b
mov ebx, 3 shl 2
movabs rax, [table]
add al, 255
add ax, 65535
push offset table
push -1
push [rax]
pop qword ptr [rax]
jmp short table
jmp [table]
jmp qword ptr [8*rax + table]
call [rax]
call table@PLT
sal eax
shl eax, 1
sar dword ptr [rax], cl
imul eax, 3
xchg eax, ebx
xchg ebx, eax
test ecx, [rax]
movzx eax, byte ptr [rax]
movsxd rax, dword ptr [rax]
movq xmm0, rax
movd xmm0, rax
cvtsi2sd xmm0, dword ptr [rax]
cmpltps xmm0, xmm1
vcmpltps k1 {k2}, zmm0, zmm1, {sae}
vaddps zmm0 {k1}{z}, zmm1, dword ptr [rax]{1to16}
vaddps zmm0, zmm1, zmm2, {rz-sae}
vgatherdps ymm0, dword ptr [ymm1 + rax], ymm2
rep stosq
rep movsd
movs byte ptr [rdi], byte ptr [rsi]
stos dword ptr es:[rdi], eax
cdqe
fadd
fsub
fsubp st(2), st
fdiv st(2)
fld tbyte ptr [rax]
fcomip st, st(1)
fxch
nop dword ptr [rax]
ret
call fword ptr [rax]
jmp fword ptr [rax]
mov eax, 1 | 2 & 4 + 1 << 2
mov eax, -8 >> 1
mov eax, [rax + 1 << 3]
mov eax, 4 + offset table
mov eax, [rax + offset table]
mov eax, [0x100000000]
