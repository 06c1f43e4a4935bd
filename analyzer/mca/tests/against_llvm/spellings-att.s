# Suffixes that are left out, or written and not printed.
add %eax, %ebx; mov $1, %al; push $1; push (%rax); pop (%rax); call *%rax; jmp *(%rax); call f; ret; ret $8
lea (%rax), %ax; bswap %r8; bt $3, (%rax); movzb (%rax), %eax; movsb %al, %ax; movsl %eax, %rax; nop %eax
pushf; popf; iret; lret; sysret; sysexit; leaveq; lgdt (%rax); ljmp *(%rax); lcall *(%rax); retn
cvtsi2sd (%rax), %xmm0; cvtsi2sdl %eax, %xmm0; cvtsi2ssq %rax, %xmm0; cvttsd2siq %xmm0, %rax
vcvtsi2sdq %rax, %xmm0, %xmm1; vcvtusi2ssl %eax, %xmm0, %xmm1; vcvttss2sil (%rax), %eax
vcvtpd2psx %xmm0, %xmm1; vcvtpd2psy %ymm0, %xmm1; vcvttpd2dqy %ymm0, %xmm1; vfpclasspdz $1, %zmm0, %k1
vcvtpd2dqy (%rax){1to4}, %xmm1; blendvpd %xmm0, %xmm1; fdiv %st(2); fsubr %st(2)
seteb %al; cmovzl %eax, %ebx; cmovnge %rax, %rbx; cmovl %eax, %ebx; cmovll %eax, %ebx; jnz f; jpo f; setnb %al
cmovnle %ax, %bx; cmovnl (%rax), %ebx; setc (%rax); mov %ds, (%rax); mov %eax, %ds; crc32 %al, %eax
# Other names.
sal $2, %eax; salq %cl, (%rax); shl $1, %eax; rorw $1, (%rax); sarl %eax; shld %rax, %rbx; shlb $1, %al, %bl
cbw; cwde; cdqe; cwd; cdq; cqo; movzx %al, %eax; movsx %ax, %rax; movsx %eax, %rax
movd %rax, %xmm0; movd %xmm0, %rax; vmovd %rax, %xmm0; movd %mm0, %rax; ud2a; xlat
mov $0x123456789, %rax; movq $4294967295, %rax; movabs $1, %rax; movabs 0x123456789, %eax; movq $f, %rax
loopz f; loopnz f; int $3; int $4; clr %eax; clrq %rbx; imul $3, %eax; imulq $300, %rax; divl %ecx, %eax
xchg %eax, %ebx; xchg %ebx, %eax; xchg %eax, %eax; xchg %rax, %rax; xchg %ax, %ax; xchg %al, %bl
xchg (%rax), %ecx; xchg %ecx, (%rax); xchg %rcx, %rdx; test (%rax), %ecx; testb $1, %al; mov.s %eax, %ebx
pclmullqhqdq %xmm0, %xmm1; vpclmulhqlqdq (%rax), %xmm0, %xmm1; cmpltps %xmm0, %xmm1; cmpnlesd (%rax), %xmm1
vcmpeq_oqps %ymm9, %ymm1, %ymm2; vcmpge_oqpd {sae}, %zmm0, %zmm1, %k1; vcmpneqss %xmm9, %xmm1, %xmm2
vpcmpequb %zmm0, %zmm1, %k1; vpcmpeqb %zmm0, %zmm1, %k1; vpcmpnled (%rax){1to16}, %zmm1, %k1 {%k2}
vpcomgeuw %xmm0, %xmm1, %xmm2; vaddps %zmm0, %zmm1, %zmm2 {z}{%k1}; pextrw $1, %xmm0, %rax; movmskps %xmm0, %rax
# Operands that are left out, or written though they are fixed.
movsb; movsl; movsd; cmpsq; stosb; stosl %eax, (%rdi); stos %rax, %es:(%rdi); lodsw; lods (%rsi), %al
scasb; scas (%rdi), %eax; insb; outsl; outsb (%rsi), (%dx); movsb %fs:(%esi), (%edi); stosb (%rdi)
inb %dx; inl $4; in (%dx), %al; outb $4; out %al, (%dx); blendvps %xmm1, %xmm2; sha256rnds2 %xmm1, %xmm2
monitor %rax, %rcx, %rdx; mwait %rax, %rcx; clzero %rax; mwaitx %rax, %rcx, %rbx; invlpga %rax, %ecx
# x87.
fadd; fsub; fsubr; fmulp; fdivp; fdivrp; fxch; fcom; fcomp; fcomi; fucomp; fucompi; fadd %st(2); fsubp %st(2)
fmul %st, %st(2); fadd %st, %st; faddp %st(2), %st; fdivrp %st(3), %st; fcomip %st(1), %st; fucomip %st(1), %st
fucomi %st(2); fcmova %st(1), %st; fcmovz %st(1), %st; fildq (%rax); fistpq (%rax); fld %st; fstp %st(0)
fnstsw; fnstsw %ax; fstsw %ax; fstsw (%rax); finit; fclex; fstcw (%rax); fsave (%rax); fwait; fldcww (%rax)
# Prefixes.
lock incl (%rax); lock; incl (%rax); rep movsb; rep; stosq; repz cmpsb; repne scasb; rep ret; rep bsfl %eax, %ebx
notrack jmp *%rax; data16 leaq x@tlsgd(%rip), %rdi; rex64 call f@PLT; cs nopw (%rax,%rax); xacquire lock incl (%rax)
{vex3} vaddps %xmm9, %xmm1, %xmm2; {vex2} vmovaps %xmm9, %xmm1; {disp32} incl (%rax); {disp8} incl (%rax)
{rex} incl %eax; {rex2} incl %eax; {evex} incl %eax; vmovsd %xmm9, %xmm1, %xmm2; vmovq %xmm9, %xmm1
# Addresses, numbers and symbols.
incl (,%rax,1); incl (%rax,%riz,2); incl (%eax,%ebx); incl 0; incl %gs:8; incl (%r13); incl (4+4)(%rax); incl (%rax,)
movl $010, %eax; movl $10h, %eax; movl $'a', %eax; movl $'#', %eax; movl $1<<4|1, %eax; movl $~0, %eax; addl $1<2, %ebx
addl $0xffffffff, %ebx; addw $0xff80, %bx; addb $200, %bl; addl $128, %eax; pshufd $-1, %xmm0, %xmm1; pushq $1000
movl $a+2*3, %eax; movl 8+a(%rip), %eax; movl $(a-b)+(c-d), %eax; movl $-(a+1)/2, %eax; movl (a+4)@GOTOFF(%rax), %eax
movq a@gotpcrel(%rip), %rax; movl %fs:a@tpoff, %eax; call "a b"; call ($a); addl $a, %ebx; imulw $a, %ax, %bx; pushq $a
ADDL %EAX, % ebx /* a comment */ ; Ret // another
2: jmp 2b; jmp 3f
3: jne .+2
.set width, 4
height = width * 2
addl $width+height, 8*width(%rax)
fxsaveq (%rax); xrstorsq (%rax); mov %ax, %ds; mov 0x100000000, %eax; movl %eax, 0x80000000; xstore; smovl
jmp.d32 f; {disp32} jne f; jmp.d8 f; rep/movsb; leal 0xffffff80(%eax), %eax; call *a@TLSCALL(%rax)
movl $(1+2)*a, %eax; movl $a+(-4), %eax; movl $[1+2], %eax; movl $$a, %eax; movl ($a)+4(%rip), %eax
# Repeats, macros and conditionals.
.rept 2
  .rept width-2; incl %eax; .endr
  height = height + 1
  addl $height, %ebx
.endr
.irp reg, rax, rbx
  incq %\reg
.endr
.irpc n, 135
  pxor %xmm\n, %xmm\n
.endr
.macro scale reg, by=2, rest:vararg
  imul\()q $\by, %\reg, %\reg
  .ifnb \rest
    scale \rest
  .endif
.endm
scale rax
scale by=5, reg=rbx
scale rcx, 3, rdx, 4
.if width > 8
  nop
.elseif width == 4
  .ifdef nothing; int3; .else; pause; .endif
.else
  hlt
.endif
.macro count
  addl $\+, %eax
.endm
count; count
.rept 2
  pxor %xmm\+, %xmm0
.endr
.set total, %rbx
next = %rcx
addq 8(total,next,2), total
