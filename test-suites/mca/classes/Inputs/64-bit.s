# One instruction for each entry of the scheduling models, so that no figure can change unseen.
# After an import adds entries, `backlit-analyzer model coverage --format json test-suites/` gives
# an instruction for each that is missing.

aaddl %ecx, (%rdi)
aaddq %rcx, (%rdi)
adcb $2, (%rdi)
adcb %cl, (%rdi)
adcl $0, %eax
adcl $0, %ecx
adcl $1000, %eax
adcl $1000, %ecx
adcl $1000, (%rdi)
adcl $2, %ecx
adcl $2, (%rdi), %ecx
adcl %ecx, (%rdi)
adcl (%rdi), %ecx
adcq $1000, %rcx
addb $2, (%rdi)
addb %cl, (%rdi)
addl $1000, %eax
addl $1000, %ecx
addl $1000, (%rdi)
addl $2, (%rdi), %ecx
addl %ecx, (%rdi)
addl (%rdi), %ecx
addpd %xmm2, %xmm1
addpd (%rdi), %xmm1
addps %xmm2, %xmm1
addps (%rdi), %xmm1
addq $2, %rcx
addss %xmm2, %xmm1
aesdec128kl (%rdi), %xmm1
aesdeclast %xmm2, %xmm1
aesdeclast (%rdi), %xmm1
aesimc %xmm2, %xmm1
aesimc (%rdi), %xmm1
aeskeygenassist $2, %xmm2, %xmm1
aeskeygenassist $2, (%rdi), %xmm1
andl $1000, %eax
andl $1000, %ecx
andnl %ebx, %edx, %ecx
andnl (%rdi), %edx, %ecx
andnpd %xmm1, %xmm1
andnpd %xmm2, %xmm1
andnpd (%rdi), %xmm1
andpd %xmm2, %xmm1
andq (%rdi), %rcx
bextrl $2, %edx, %ecx
bextrl $2, (%rdi), %ecx
bextrl %ebx, %edx, %ecx
bextrl %edx, (%rdi), %ecx
blcfilll %edx, %ecx
blcfilll (%rdi), %ecx
blendpd $2, %xmm2, %xmm1
blendpd $2, (%rdi), %xmm1
blendvpd %xmm0, %xmm2, %xmm1
blendvpd %xmm0, (%rdi), %xmm1
blsil %edx, %ecx
blsil (%rdi), %ecx
bsfl %edx, %ecx
bsfl (%rdi), %ecx
bsrl %edx, %ecx
bsrl (%rdi), %ecx
bswapl %ecx
bswapq %rcx
btcl $2, %ecx
btcl $2, (%rdi)
btcl %ecx, (%rdi)
btcq %rcx, (%rdi)
btcq %rdx, %rcx
btl $2, %ecx
btl $2, (%rdi)
btl %ecx, (%rdi)
btq %rcx, (%rdi)
btq %rdx, %rcx
bzhil %ebx, %edx, %ecx
bzhil %edx, (%rdi), %ecx
callq *%rcx
callq *(%rdi)
callq label
ccmpnel {dfv=} $1000, (%rdi)
ccmpnel {dfv=} %ecx, (%rdi)
cfcmovnel %ecx, (%rdi)
cfcmovnel (%rdi), %ecx
clac
clc
cld
cldemote (%rdi)
clflush (%rdi)
clflushopt (%rdi)
cli
cltd
cltq
clts
clwb (%rdi)
clzero
cmoval %edx, %ecx
cmoval (%rdi), %ecx
cmovll (%rdi), %ecx
cmovnel %edx, %ecx
cmovnel (%rdi), %ecx
cmpl $1000, (%rdi)
cmpl %ecx, %ecx
cmpl %ecx, (%rdi)
cmpl %edx, %ecx
cmplepd %xmm2, %xmm1
cmplepd (%rdi), %xmm1
cmplesd %xmm2, %xmm1
cmplesd (%rdi), %xmm1
cmpless (%rdi), %xmm1
cmpnexadd %edx, %ecx, (%rdi)
cmpsl %es:(%rdi), (%rsi)
cmpw %cx, %cx
cmpw %dx, %cx
cmpxchg16b (%rdi)
cmpxchg8b (%rdi)
cmpxchgb %cl, (%rdi)
cmpxchgb %dl, %cl
cmpxchgl %ecx, (%rdi)
cmpxchgl %edx, %ecx
comisd %xmm2, %xmm1
comisd (%rdi), %xmm1
cpuid
crc32b %dl, %ecx
crc32l %edx, %ecx
crc32l (%rdi), %ecx
crc32q %rdx, %rcx
crc32w %dx, %ecx
cvtdq2pd %xmm2, %xmm1
cvtdq2pd (%rdi), %xmm1
cvtdq2ps %xmm2, %xmm1
cvtdq2ps (%rdi), %xmm1
cvtpd2dq %xmm2, %xmm1
cvtpd2dq (%rdi), %xmm1
cvtpd2pi %xmm2, %mm1
cvtpd2pi (%rdi), %mm1
cvtpd2ps %xmm2, %xmm1
cvtpd2ps (%rdi), %xmm1
cvtpi2pd %mm2, %xmm1
cvtpi2pd (%rdi), %xmm1
cvtpi2ps %mm2, %xmm1
cvtpi2ps (%rdi), %xmm1
cvtps2dq (%rdi), %xmm1
cvtps2pd %xmm2, %xmm1
cvtps2pd (%rdi), %xmm1
cvtps2pi %xmm2, %mm1
cvtps2pi (%rdi), %mm1
cvtsd2si %xmm2, %rcx
cvtsd2si (%rdi), %ecx
cvtsd2si (%rdi), %rcx
cvtsd2ss %xmm2, %xmm1
cvtsd2ss (%rdi), %xmm1
cvtsi2sd %edx, %xmm1
cvtsi2sdl (%rdi), %xmm1
cvtsi2sdq (%rdi), %xmm1
cvtsi2ss %edx, %xmm1
cvtsi2ss %rdx, %xmm1
cvtsi2ssl (%rdi), %xmm1
cvtsi2ssq (%rdi), %xmm1
cvtss2sd %xmm2, %xmm1
cvtss2sd (%rdi), %xmm1
cvtss2si %xmm2, %ecx
cvtss2si %xmm2, %rcx
cvtss2si (%rdi), %ecx
cvtss2si (%rdi), %rcx
cvttps2pi %xmm2, %mm1
cwtd
decb (%rdi)
decl (%rdi)
divb %cl
divb (%rdi)
divl %ecx
divl (%rdi)
divpd %xmm2, %xmm1
divpd (%rdi), %xmm1
divps %xmm2, %xmm1
divps (%rdi), %xmm1
divq %rcx
divq (%rdi)
divsd %xmm2, %xmm1
divsd (%rdi), %xmm1
divss %xmm2, %xmm1
divss (%rdi), %xmm1
divw %cx
divw (%rdi)
dppd $2, %xmm2, %xmm1
dppd $2, (%rdi), %xmm1
dpps $2, %xmm2, %xmm1
dpps $2, (%rdi), %xmm1
enqcmd (%edi), %ecx
enter $2, $2
extractps $2, %xmm1, (%rdi)
extractps $2, %xmm2, %ecx
extrq $2, $2, %xmm1
extrq %xmm2, %xmm1
f2xm1
fabs
faddp %st, %st(1)
fadds (%rdi)
fbld (%rdi)
fbstp (%rdi)
fchs
fcmovbe %st(1), %st
fcomp %st(1)
fcompi %st(1), %st
fcompp
fcoms (%rdi)
fcos
fdecstp
fdivp %st, %st(1)
fdivrp %st, %st(1)
fdivrs (%rdi)
fdivs (%rdi)
femms
ffree %st(1)
fiadds (%rdi)
ficoms (%rdi)
fidivrs (%rdi)
fidivs (%rdi)
filds (%rdi)
fimuls (%rdi)
fincstp
fists (%rdi)
fisttps (%rdi)
fld %st(1)
fld1
fldcw (%rdi)
fldenv (%rdi)
fldl2e
flds (%rdi)
fldt (%rdi)
fldz
fmulp %st, %st(1)
fmuls (%rdi)
fnclex
fninit
fnop
fnsave (%rdi)
fnstcw (%rdi)
fnstenv (%rdi)
fnstsw %ax
fnstsw (%rdi)
fpatan
fprem
fprem1
fptan
frndint
frstor (%rdi)
fscale
fsqrt
fstp %st(1)
fstps (%rdi)
fstpt (%rdi)
fsts (%rdi)
ftst
fucomp %st(1)
fucompp
fxam
fxch %st(1)
fxrstor (%rdi)
fxrstor64 (%rdi)
fxsave (%rdi)
fxtract
fyl2x
fyl2xp1
gf2p8affineinvqb $2, %xmm2, %xmm1
gf2p8affineinvqb $2, (%rdi), %xmm1
gf2p8mulb %xmm2, %xmm1
gf2p8mulb (%rdi), %xmm1
haddpd %xmm2, %xmm1
haddpd (%rdi), %xmm1
idivb %cl
idivb (%rdi)
idivl %ecx
idivl (%rdi)
idivq %rcx
idivq (%rdi)
idivw %cx
idivw (%rdi)
imulb %cl
imulb (%rdi)
imull $1000, %edx, %ecx
imull $1000, (%rdi), %ecx
imull %ecx
imull %edx, %ecx
imull (%rdi)
imull (%rdi), %ecx
imulq $1000, %rdx, %rcx
imulq $1000, (%rdi), %rcx
imulq %rcx
imulq %rdx, %rcx
imulq (%rdi)
imulq (%rdi), %rcx
imulw $1000, %dx, %cx
imulw $1000, (%rdi), %cx
imulw %cx
imulw %dx, %cx
imulw (%rdi)
imulw (%rdi), %cx
inb $2, %al
inb %dx, %al
inl $2, %eax
inl %dx, %eax
insb %dx, %es:(%rdi)
insertps $2, %xmm2, %xmm1
insertps $2, (%rdi), %xmm1
insertq $2, $2, %xmm2, %xmm1
insertq %xmm2, %xmm1
insl %dx, %es:(%rdi)
insw %dx, %es:(%rdi)
int $2
int3
invlpg (%rdi)
invlpga
inw $2, %ax
inw %dx, %ax
iretl
jecxz label
jmp label
jmpq *%rcx
jmpq *(%rdi)
jne label
kaddd %k3, %k2, %k1
kandd %k3, %k2, %k1
kmovb %k1, (%rdi)
kmovd %edx, %k1
kmovd %k1, (%rdi)
kmovd %k2, %ecx
kmovd %k2, %k1
kmovd (%rdi), %k1
kmovq %rdx, %k1
kortestd %k2, %k1
kshiftld $2, %k2, %k1
kunpckdq %k3, %k2, %k1
lahf
larl %dx, %ecx
larl (%rdi), %ecx
larq (%rdi), %rcx
larw %dx, %cx
larw (%rdi), %cx
lcalll *(%rdi)
lcallq *(%rdi)
lddqu (%rdi), %xmm1
ldmxcsr (%rdi)
leaq (%rdi), %rcx
leaq (%rdi,%rsi,4), %rcx
leaq 8(%rdi,%rsi), %rcx
leave
leaw (%rdi), %cx
lfence
lgdtq (%rdi)
lidtq (%rdi)
ljmpq *(%rdi)
lldtw %cx
lldtw (%rdi)
lmsww %cx
lmsww (%rdi)
lock cmpxchg16b (%rdi)
lock cmpxchg8b (%rdi)
lock cmpxchgb %cl, (%rdi)
lock cmpxchgl %ecx, (%rdi)
lock decb (%rdi)
lock decl (%rdi)
lock xaddb %cl, (%rdi)
lock xaddl %ecx, (%rdi)
lodsb (%rsi), %al
lodsl (%rsi), %eax
loop label
loope label
loopne label
lretl
lretl $2
lretq
lsll %dx, %ecx
lsll (%rdi), %ecx
lzcntl %edx, %ecx
lzcntl (%rdi), %ecx
lzcntw %dx, %cx
maskmovdqu %xmm2, %xmm1
maskmovq %mm2, %mm1
maxpd %xmm2, %xmm1
maxpd (%rdi), %xmm1
maxsd (%rdi), %xmm1
maxss (%rdi), %xmm1
mfence
monitor
movabsb 2, %al
movabsl %eax, 2
movabsl 2, %eax
movabsq $2, %rcx
movabsw %ax, 2
movabsw 2, %ax
movapd %xmm1, (%rdi)
movapd %xmm2, %xmm1
movapd (%rdi), %xmm1
movapd.s %xmm2, %xmm1
movb $2, (%rdi)
movb (%rdi), %cl
movbel %ecx, (%rdi)
movbel (%rdi), %ecx
movbeq %rcx, (%rdi)
movbeq (%rdi), %rcx
movbew %cx, (%rdi)
movbew (%rdi), %cx
movd %edx, %mm1
movd %mm1, (%rdi)
movd %xmm2, %ecx
movd (%rdi), %mm1
movd (%rdi), %xmm1
movddup (%rdi), %xmm1
movdir64b (%edi), %ecx
movdiri %ecx, (%rdi)
movdiri %rcx, (%rdi)
movdq2q %xmm2, %mm1
movdqa %xmm2, %xmm1
movdqa (%rdi), %xmm1
movdqa.s %xmm2, %xmm1
movdqu %xmm1, (%rdi)
movdqu %xmm2, %xmm1
movhpd %xmm1, (%rdi)
movhpd (%rdi), %xmm1
movl $2, %ecx
movl $2, (%rdi)
movl %edx, %cs
movl %edx, %ecx
movl %ss, %ecx
movl.s %edx, %ecx
movlpd %xmm1, (%rdi)
movlpd (%rdi), %xmm1
movmskpd %xmm2, %ecx
movntdq %xmm1, (%rdi)
movntdqa (%rdi), %xmm1
movntil %ecx, (%rdi)
movntiq %rcx, (%rdi)
movntpd %xmm1, (%rdi)
movntq %mm1, (%rdi)
movntsd %xmm1, (%rdi)
movq %cr2, %rcx
movq %dr2, %rcx
movq %mm2, %mm1
movq %rdx, %cs
movq %rdx, %dr1
movq %rdx, %rcx
movq %rdx, %xmm1
movq.s %mm2, %mm1
movq.s %rdx, %rcx
movq.s %xmm2, %xmm1
movq2dq %mm2, %xmm1
movsb (%rsi), %es:(%rdi)
movsbw %dl, %cx
movsbw (%rdi), %cx
movsd %xmm2, %xmm1
movsd (%rdi), %xmm1
movshdup %xmm2, %xmm1
movsl (%rsi), %es:(%rdi)
movss %xmm2, %xmm1
movswl %dx, %ecx
movswl (%rdi), %ecx
movupd (%rdi), %xmm1
movw %cs, (%rdi)
movw (%rdi), %cs
movw (%rdi), %cx
movzbl %dl, %ecx
movzbw %dl, %cx
movzbw (%rdi), %cx
movzwl %dx, %ecx
mpsadbw $2, %xmm2, %xmm1
mpsadbw $2, (%rdi), %xmm1
mulpd %xmm2, %xmm1
mulpd (%rdi), %xmm1
mulps %xmm2, %xmm1
mulps (%rdi), %xmm1
mulsd %xmm2, %xmm1
mulsd (%rdi), %xmm1
mulss %xmm2, %xmm1
mulss (%rdi), %xmm1
mulxl %ebx, %edx, %ecx
mulxl (%rdi), %edx, %ecx
mulxq %rbx, %rdx, %rcx
mulxq (%rdi), %rdx, %rcx
mwait
nop
outb %al, $2
outb %al, %dx
outl %eax, $2
outl %eax, %dx
outsb (%rsi), %dx
outsl (%rsi), %dx
outsw (%rsi), %dx
outw %ax, $2
outw %ax, %dx
pabsd %mm2, %mm1
pabsd %xmm2, %xmm1
pabsd (%rdi), %mm1
pabsd (%rdi), %xmm1
packssdw %mm2, %mm1
packssdw %xmm2, %xmm1
packssdw (%rdi), %mm1
packssdw (%rdi), %xmm1
paddd %mm2, %mm1
paddd %xmm2, %xmm1
paddd (%rdi), %mm1
paddd (%rdi), %xmm1
paddq %mm2, %mm1
paddq %xmm2, %xmm1
paddq (%rdi), %mm1
paddq (%rdi), %xmm1
paddsb %mm2, %mm1
palignr $2, %mm2, %mm1
palignr $2, %xmm2, %xmm1
palignr $2, (%rdi), %mm1
palignr $2, (%rdi), %xmm1
pand %mm2, %mm1
pandn %mm1, %mm1
pandn %mm2, %mm1
pandn %xmm1, %xmm1
pandn %xmm2, %xmm1
pandn (%rdi), %mm1
pandn (%rdi), %xmm1
pause
pavgusb %mm2, %mm1
pavgusb (%rdi), %mm1
pblendvb %xmm0, %xmm2, %xmm1
pblendvb %xmm0, (%rdi), %xmm1
pblendw $2, %xmm2, %xmm1
pblendw $2, (%rdi), %xmm1
pclmulqdq $2, %xmm2, %xmm1
pclmulqdq $2, (%rdi), %xmm1
pcmpeqd %mm1, %mm1
pcmpeqd %mm2, %mm1
pcmpeqd %xmm1, %xmm1
pcmpeqd %xmm2, %xmm1
pcmpeqd (%rdi), %mm1
pcmpeqd (%rdi), %xmm1
pcmpeqq %xmm1, %xmm1
pcmpeqq %xmm2, %xmm1
pcmpeqq (%rdi), %xmm1
pcmpestri $2, %xmm2, %xmm1
pcmpestri $2, (%rdi), %xmm1
pcmpestrm $2, %xmm2, %xmm1
pcmpestrm $2, (%rdi), %xmm1
pcmpgtd %mm1, %mm1
pcmpgtd %mm2, %mm1
pcmpgtd %xmm1, %xmm1
pcmpgtd %xmm2, %xmm1
pcmpgtq %xmm1, %xmm1
pcmpgtq %xmm2, %xmm1
pcmpgtq (%rdi), %xmm1
pcmpistri $2, %xmm2, %xmm1
pcmpistri $2, (%rdi), %xmm1
pcmpistrm $2, %xmm2, %xmm1
pcmpistrm $2, (%rdi), %xmm1
pdepl %ebx, %edx, %ecx
pdepl (%rdi), %edx, %ecx
pextrb $2, %xmm1, (%rdi)
pextrd $2, %xmm1, (%rdi)
pextrd $2, %xmm2, %ecx
pextrw $2, %mm2, %ecx
pextrw $2, %xmm2, %ecx
pf2id %mm2, %mm1
pf2id (%rdi), %mm1
pfacc %mm2, %mm1
pfacc (%rdi), %mm1
phaddd %mm2, %mm1
phaddd %xmm2, %xmm1
phaddd (%rdi), %mm1
phaddd (%rdi), %xmm1
phaddsw %mm2, %mm1
phaddsw %xmm2, %xmm1
phaddsw (%rdi), %mm1
phaddsw (%rdi), %xmm1
phaddw %mm2, %mm1
phaddw (%rdi), %mm1
phminposuw %xmm2, %xmm1
phminposuw (%rdi), %xmm1
pi2fd %mm2, %mm1
pi2fd (%rdi), %mm1
pinsrd $2, %edx, %xmm1
pinsrd $2, (%rdi), %xmm1
pinsrw $2, %edx, %mm1
pinsrw $2, (%rdi), %mm1
pmaddwd %xmm2, %xmm1
pmaddwd (%rdi), %xmm1
pmaxsd %xmm2, %xmm1
pmaxsw %mm2, %mm1
pmovmskb %mm2, %ecx
pmovsxbd %xmm2, %xmm1
pmovsxbd (%rdi), %xmm1
pmulhrw (%rdi), %mm1
pmulld %xmm2, %xmm1
pmulld (%rdi), %xmm1
pmuludq %xmm2, %xmm1
pmuludq (%rdi), %xmm1
popcntl %edx, %ecx
popcntl (%rdi), %ecx
popcntw %dx, %cx
popfq
popfw
popq %fs
popq %rcx
popq (%rdi)
popw %cx
popw (%rdi)
prefetchit0 (%rdi)
prefetchnta (%rdi)
psadbw %mm2, %mm1
psadbw %xmm2, %xmm1
psadbw (%rdi), %mm1
psadbw (%rdi), %xmm1
pshufb %mm2, %mm1
pshufb %xmm2, %xmm1
pshufb (%rdi), %mm1
pshufb (%rdi), %xmm1
pshufd $2, %xmm2, %xmm1
pshufd $2, (%rdi), %xmm1
pshufw $2, (%rdi), %mm1
psignd (%rdi), %mm1
pslld $2, %mm1
pslld $2, %xmm1
pslld %mm2, %mm1
pslld %xmm2, %xmm1
pslld (%rdi), %mm1
pslld (%rdi), %xmm1
pslldq $2, %xmm1
psubd %mm1, %mm1
psubd %mm2, %mm1
psubd %xmm1, %xmm1
psubd %xmm2, %xmm1
psubq %mm1, %mm1
psubq %mm2, %mm1
psubq %xmm1, %xmm1
psubq %xmm2, %xmm1
psubsb %mm1, %mm1
psubsb %mm2, %mm1
psubsb %xmm1, %xmm1
psubsb %xmm2, %xmm1
pswapd %mm2, %mm1
pswapd (%rdi), %mm1
ptest %xmm2, %xmm1
ptest (%rdi), %xmm1
ptwritel %ecx
ptwriteq %rcx
ptwriteq (%rdi)
punpckhdq (%rdi), %xmm1
pushfq
pushfw
pushq $1000
pushq $2
pushq %fs
pushq %gs
pushq %rcx
pushq (%rdi)
pushw %fs
pushw (%rdi)
pxor %xmm1, %xmm1
pxor %xmm2, %xmm1
rclb $2, %cl
rclb $2, (%rdi)
rclb %cl, %cl
rclb %cl, (%rdi)
rclb (%rdi)
rcll $2, %ecx
rcll $2, (%rdi)
rcll %cl, %ecx
rcll %cl, (%rdi)
rcll %cl, (%rdi), %ecx
rcll %ecx
rcll (%rdi)
rcll (%rdi), %ecx
rclw $2, %cx
rclw %cl, %cx
rcpps %xmm2, %xmm1
rcpps (%rdi), %xmm1
rcpss %xmm2, %xmm1
rcpss (%rdi), %xmm1
rcrb $2, %cl
rcrb $2, (%rdi)
rcrb %cl, %cl
rcrb %cl, (%rdi)
rcrl $2, %ecx
rcrl $2, (%rdi)
rcrl %cl, %ecx
rcrl %cl, (%rdi)
rcrl %cl, (%rdi), %ecx
rcrw $2, %cx
rcrw %cl, %cx
rdmsr
rdpid %rcx
rdpkru
rdpmc
rdrandl %ecx
rdrandw %cx
rdseedl %ecx
rdseedw %cx
rdtsc
rdtscp
retq
retq $2
retw
rex64
rolb %cl, (%rdi)
rolb (%rdi)
roll $2, %ecx
roll %cl, %ecx
roll %cl, (%rdi)
roll %cl, (%rdi), %ecx
roll %ecx
roll (%rdi)
roll (%rdi), %ecx
rorxl $2, %edx, %ecx
rorxl $2, (%rdi), %ecx
roundpd $2, %xmm2, %xmm1
roundpd $2, (%rdi), %xmm1
roundsd $2, (%rdi), %xmm1
rsqrtps %xmm2, %xmm1
rsqrtps (%rdi), %xmm1
rsqrtss %xmm2, %xmm1
rsqrtss (%rdi), %xmm1
sahf
sarb (%rdi)
sarl %cl, %ecx
sarl %cl, (%rdi), %ecx
sarl (%rdi)
sarl (%rdi), %ecx
sarxl %ebx, %edx, %ecx
sarxl %edx, (%rdi), %ecx
sbbl %ecx, %ecx
sbbl %edx, %ecx
scasl %es:(%rdi), %eax
serialize
seta %cl
seta (%rdi)
setl (%rdi)
setne %cl
setne (%rdi)
setzune %cl
setzune (%rdi)
sfence
sgdtq (%rdi)
sha1msg1 %xmm2, %xmm1
sha1msg1 (%rdi), %xmm1
sha1msg2 %xmm2, %xmm1
sha1msg2 (%rdi), %xmm1
sha1nexte %xmm2, %xmm1
sha1nexte (%rdi), %xmm1
sha1rnds4 $2, %xmm2, %xmm1
sha1rnds4 $2, (%rdi), %xmm1
sha256msg1 %xmm2, %xmm1
sha256msg1 (%rdi), %xmm1
sha256msg2 %xmm2, %xmm1
sha256msg2 (%rdi), %xmm1
sha256rnds2 %xmm0, %xmm2, %xmm1
sha256rnds2 %xmm0, (%rdi), %xmm1
shldl $2, %ecx, (%rdi)
shldl $2, %edx, %ecx
shldl %cl, %ecx, (%rdi)
shldl %cl, %edx, %ecx
shldq $2, %rcx, (%rdi)
shldq $2, %rdx, %rcx
shldq %cl, %rcx, (%rdi)
shldq %cl, %rdx, %rcx
shldw $2, %cx, (%rdi)
shldw $2, %dx, %cx
shldw %cl, %cx, (%rdi)
shldw %cl, %dx, %cx
shrdw $2, %cx, (%rdi)
shrdw %cl, %dx, %cx
shufpd $2, (%rdi), %xmm1
sldtl %ecx
sldtw %cx
sldtw (%rdi)
smswl %ecx
smsww %cx
smsww (%rdi)
sqrtpd %xmm2, %xmm1
sqrtpd (%rdi), %xmm1
sqrtps %xmm2, %xmm1
sqrtps (%rdi), %xmm1
sqrtsd %xmm2, %xmm1
sqrtsd (%rdi), %xmm1
sqrtss %xmm2, %xmm1
sqrtss (%rdi), %xmm1
std
sti
stmxcsr (%rdi)
stosb %al, %es:(%rdi)
stosl %eax, %es:(%rdi)
strl %ecx
strw %cx
strw (%rdi)
subl %ecx, %ecx
subl %edx, %ecx
syscall
testl $2, (%rdi)
testl %ecx, (%rdi)
tzcntl %edx, %ecx
tzcntl (%rdi), %ecx
tzcntw %dx, %cx
v4fmaddps (%rdi), %zmm2, %zmm1
v4fmaddss (%rdi), %xmm2, %xmm1
vaddbf16 %xmm3, %xmm2, %xmm1
vaddbf16 %ymm3, %ymm2, %ymm1
vaddbf16 %zmm3, %zmm2, %zmm1
vaddbf16 (%rdi), %xmm2, %xmm1
vaddbf16 (%rdi), %ymm2, %ymm1
vaddbf16 (%rdi), %zmm2, %zmm1
vaddpd %xmm3, %xmm2, %xmm1 {%k7} {z}
vaddpd %ymm3, %ymm2, %ymm1
vaddpd %ymm3, %ymm2, %ymm1 {%k7} {z}
vaddpd %zmm3, %zmm2, %zmm1
vaddpd (%rdi), %ymm2, %ymm1
vaddpd (%rdi), %zmm2, %zmm1
vaddpd {rn-sae}, %zmm3, %zmm2, %zmm1 {%k7}
vaddph %xmm3, %xmm2, %xmm1
vaddph %xmm3, %xmm2, %xmm1 {%k7}
vaddph %ymm3, %ymm2, %ymm1
vaddph %ymm3, %ymm2, %ymm1 {%k7}
vaddph %zmm3, %zmm2, %zmm1
vaddph (%rdi), %xmm2, %xmm1
vaddph {rn-sae}, %zmm3, %zmm2, %zmm1 {%k7}
vaddps %xmm3, %xmm2, %xmm1 {%k7} {z}
vaddsh %xmm3, %xmm2, %xmm1
vaddsh (%rdi), %xmm2, %xmm1
vaddsh {rn-sae}, %xmm3, %xmm2, %xmm1 {%k7}
vaddss {rn-sae}, %xmm3, %xmm2, %xmm1 {%k7} {z}
vaesdeclast %zmm3, %zmm2, %zmm1
vaesdeclast (%rdi), %zmm2, %zmm1
valignd $2, %xmm3, %xmm2, %xmm1
valignd $2, %xmm3, %xmm2, %xmm1 {%k7}
valignd $2, %ymm3, %ymm2, %ymm1
valignd $2, %ymm3, %ymm2, %ymm1 {%k7}
valignd $2, %zmm3, %zmm2, %zmm1
valignd $2, %zmm3, %zmm2, %zmm1 {%k7}
valignd $2, (%rdi){1to16}, %zmm2, %zmm1
valignd $2, (%rdi){1to4}, %xmm2, %xmm1
valignd $2, (%rdi){1to8}, %ymm2, %ymm1
vandnpd %xmm2, %xmm2, %xmm1
vandnpd %xmm3, %xmm2, %xmm1
vandnpd %ymm2, %ymm2, %ymm1
vandnpd %ymm3, %ymm2, %ymm1
vandnpd %zmm2, %zmm2, %zmm1
vandnpd %zmm3, %zmm2, %zmm1
vandnpd %zmm3, %zmm2, %zmm1 {%k7}
vandnpd (%rdi), %ymm2, %ymm1
vandnpd (%rdi), %zmm2, %zmm1
vandpd %ymm3, %ymm2, %ymm1
vbcstnebf162ps (%rdi), %xmm1
vbcstnebf162ps (%rdi), %ymm1
vblendmpd %xmm3, %xmm2, %xmm1
vblendmpd %ymm3, %ymm2, %ymm1
vblendmpd %zmm3, %zmm2, %zmm1
vblendmpd (%rdi), %xmm2, %xmm1
vblendmpd (%rdi), %ymm2, %ymm1
vblendmpd (%rdi), %zmm2, %zmm1
vblendpd $2, %ymm3, %ymm2, %ymm1
vblendpd $2, (%rdi), %ymm2, %ymm1
vblendvpd %xmm3, (%rdi), %xmm2, %xmm1
vblendvpd %xmm4, %xmm3, %xmm2, %xmm1
vblendvpd %ymm3, (%rdi), %ymm2, %ymm1
vblendvpd %ymm4, %ymm3, %ymm2, %ymm1
vbroadcastf128 (%rdi), %ymm1
vbroadcastf32x2 (%rdi), %ymm1
vbroadcastf32x2 (%rdi), %ymm1 {%k7}
vbroadcastf32x2 (%rdi), %zmm1 {%k7}
vbroadcastf32x4 (%rdi), %ymm1
vbroadcastf32x4 (%rdi), %ymm1 {%k7}
vbroadcastf32x4 (%rdi), %zmm1 {%k7}
vbroadcasti128 (%rdi), %ymm1
vbroadcasti32x2 (%rdi), %xmm1
vbroadcasti32x2 (%rdi), %xmm1 {%k7}
vbroadcastsd %xmm2, %ymm1
vbroadcastsd (%rdi), %ymm1
vbroadcastsd (%rdi), %ymm1 {%k7}
vbroadcastsd (%rdi), %zmm1 {%k7}
vbroadcastss %xmm2, %xmm1
vbroadcastss (%rdi), %xmm1 {%k7}
vcmpbf16 $2, %zmm3, %zmm2, %k1
vcmpbf16 $2, (%rdi){1to32}, %zmm2, %k1
vcmplepd %xmm3, %xmm2, %k1
vcmplepd %ymm3, %ymm2, %k1
vcmplepd %ymm3, %ymm2, %ymm1
vcmplepd %zmm3, %zmm2, %k1
vcmplepd (%rdi), %ymm2, %ymm1
vcmplepd (%rdi){1to2}, %xmm2, %k1
vcmplepd (%rdi){1to4}, %ymm2, %k1
vcmplepd (%rdi){1to8}, %zmm2, %k1
vcmpleph %xmm3, %xmm2, %k1
vcmpleph %ymm3, %ymm2, %k1
vcmpleph (%rdi){1to16}, %ymm2, %k1
vcmpleph (%rdi){1to32}, %zmm2, %k1
vcmpleph (%rdi){1to8}, %xmm2, %k1
vcmplesd (%rdi), %xmm2, %k1
vcmplesd {sae}, %xmm3, %xmm2, %k1
vcomisbf16 %xmm2, %xmm1
vcomisbf16 (%rdi), %xmm1
vcomish %xmm2, %xmm1
vcomish (%rdi), %xmm1
vcompresspd %xmm1, (%rdi)
vcompresspd %xmm1, (%rdi) {%k7}
vcompresspd %xmm2, %xmm1
vcompresspd %xmm2, %xmm1 {%k7}
vcompresspd %ymm2, %ymm1
vcompresspd %ymm2, %ymm1 {%k7}
vcompresspd %zmm2, %zmm1
vcompresspd %zmm2, %zmm1 {%k7}
vcvt2ph2bf8s %zmm3, %zmm2, %zmm1
vcvt2ph2bf8s (%rdi), %xmm2, %xmm1
vcvt2ph2bf8s (%rdi), %ymm2, %ymm1
vcvt2ph2bf8s (%rdi), %zmm2, %zmm1
vcvtbf162ibs %zmm2, %zmm1
vcvtbf162ibs (%rdi), %zmm1
vcvtdq2pd %xmm2, %ymm1
vcvtdq2pd %ymm2, %zmm1
vcvtdq2pd %ymm2, %zmm1 {%k7}
vcvtdq2pd (%rdi), %ymm1
vcvtdq2pd (%rdi), %zmm1
vcvtdq2ph %xmm2, %xmm1
vcvtdq2ph %xmm2, %xmm1 {%k7}
vcvtdq2ph %ymm2, %xmm1
vcvtdq2ph %ymm2, %xmm1 {%k7}
vcvtdq2ph %zmm2, %ymm1
vcvtdq2ph (%rdi), %ymm1
vcvtdq2ph (%rdi){1to16}, %ymm1 {%k7}
vcvtdq2ph (%rdi){1to4}, %xmm1 {%k7}
vcvtdq2ph (%rdi){1to8}, %xmm1 {%k7}
vcvtdq2ph {rn-sae}, %zmm2, %ymm1 {%k7}
vcvtdq2phx (%rdi), %xmm1
vcvtdq2phy (%rdi), %xmm1
vcvtdq2ps %ymm2, %ymm1
vcvtdq2ps %zmm2, %zmm1
vcvtdq2ps (%rdi), %ymm1
vcvtdq2ps (%rdi), %zmm1
vcvthf82ph %xmm2, %xmm1
vcvthf82ph (%rdi), %xmm1
vcvtne2ps2bf16 %xmm3, %xmm2, %xmm1
vcvtne2ps2bf16 %xmm3, %xmm2, %xmm1 {%k7}
vcvtne2ps2bf16 %ymm3, %ymm2, %ymm1
vcvtne2ps2bf16 %ymm3, %ymm2, %ymm1 {%k7}
vcvtne2ps2bf16 %zmm3, %zmm2, %zmm1
vcvtne2ps2bf16 %zmm3, %zmm2, %zmm1 {%k7}
vcvtne2ps2bf16 (%rdi), %xmm2, %xmm1
vcvtne2ps2bf16 (%rdi), %ymm2, %ymm1
vcvtne2ps2bf16 (%rdi), %zmm2, %zmm1
vcvtne2ps2bf16 (%rdi){1to16}, %zmm2, %zmm1 {%k7}
vcvtne2ps2bf16 (%rdi){1to4}, %xmm2, %xmm1 {%k7}
vcvtne2ps2bf16 (%rdi){1to8}, %ymm2, %ymm1 {%k7}
vcvtneps2bf16 %xmm2, %xmm1
vcvtneps2bf16 %xmm2, %xmm1 {%k7}
vcvtneps2bf16 %ymm2, %xmm1
vcvtneps2bf16 %ymm2, %xmm1 {%k7}
vcvtneps2bf16 %zmm2, %ymm1
vcvtneps2bf16 %zmm2, %ymm1 {%k7}
vcvtneps2bf16 (%rdi), %ymm1
vcvtneps2bf16 (%rdi){1to16}, %ymm1 {%k7}
vcvtneps2bf16 (%rdi){1to4}, %xmm1 {%k7}
vcvtneps2bf16 (%rdi){1to8}, %xmm1 {%k7}
vcvtneps2bf16x (%rdi), %xmm1
vcvtneps2bf16y (%rdi), %xmm1
vcvtpd2dq %ymm2, %xmm1
vcvtpd2dq %zmm2, %ymm1
vcvtpd2dq (%rdi), %ymm1
vcvtpd2dq {rn-sae}, %zmm2, %ymm1
vcvtpd2dqx (%rdi), %xmm1
vcvtpd2dqy (%rdi), %xmm1
vcvtpd2ph %xmm2, %xmm1
vcvtpd2ph %xmm2, %xmm1 {%k7}
vcvtpd2ph %ymm2, %xmm1
vcvtpd2ph %ymm2, %xmm1 {%k7}
vcvtpd2ph %zmm2, %xmm1
vcvtpd2ph (%rdi){1to2}, %xmm1 {%k7}
vcvtpd2ph (%rdi){1to4}, %xmm1 {%k7}
vcvtpd2ph (%rdi){1to8}, %xmm1 {%k7}
vcvtpd2ph {rn-sae}, %zmm2, %xmm1 {%k7}
vcvtpd2phx (%rdi), %xmm1
vcvtpd2phy (%rdi), %xmm1
vcvtpd2phz (%rdi), %xmm1
vcvtpd2ps %ymm2, %xmm1
vcvtpd2ps (%rdi), %ymm1
vcvtpd2psy (%rdi), %xmm1
vcvtpd2qq %xmm2, %xmm1
vcvtpd2qq %ymm2, %ymm1
vcvtpd2qq %zmm2, %zmm1
vcvtpd2qq (%rdi), %xmm1
vcvtpd2qq (%rdi), %ymm1
vcvtpd2qq (%rdi), %zmm1
vcvtpd2qq {rn-sae}, %zmm2, %zmm1
vcvtph2dq %xmm2, %xmm1
vcvtph2dq %xmm2, %xmm1 {%k7}
vcvtph2dq %xmm2, %ymm1
vcvtph2dq %xmm2, %ymm1 {%k7}
vcvtph2dq %ymm2, %zmm1
vcvtph2dq (%rdi), %xmm1
vcvtph2dq (%rdi), %ymm1
vcvtph2dq (%rdi), %zmm1
vcvtph2dq (%rdi){1to16}, %zmm1 {%k7}
vcvtph2dq (%rdi){1to4}, %xmm1 {%k7}
vcvtph2dq (%rdi){1to8}, %ymm1 {%k7}
vcvtph2dq {rn-sae}, %ymm2, %zmm1 {%k7}
vcvtph2pd %xmm2, %xmm1
vcvtph2pd %xmm2, %xmm1 {%k7}
vcvtph2pd %xmm2, %ymm1
vcvtph2pd %xmm2, %ymm1 {%k7}
vcvtph2pd %xmm2, %zmm1
vcvtph2pd (%rdi), %xmm1
vcvtph2pd (%rdi), %ymm1
vcvtph2pd (%rdi), %zmm1
vcvtph2pd (%rdi){1to2}, %xmm1 {%k7}
vcvtph2pd (%rdi){1to4}, %ymm1 {%k7}
vcvtph2pd (%rdi){1to8}, %zmm1 {%k7}
vcvtph2pd {sae}, %xmm2, %zmm1 {%k7}
vcvtph2ps %xmm2, %xmm1 {%k7}
vcvtph2ps %xmm2, %ymm1 {%k7}
vcvtph2ps %ymm2, %zmm1
vcvtph2ps (%rdi), %xmm1
vcvtph2ps (%rdi), %xmm1 {%k7}
vcvtph2ps (%rdi), %ymm1
vcvtph2ps (%rdi), %ymm1 {%k7}
vcvtph2ps (%rdi), %zmm1
vcvtph2ps (%rdi), %zmm1 {%k7}
vcvtph2psx %xmm2, %xmm1
vcvtph2psx %xmm2, %xmm1 {%k7}
vcvtph2psx %xmm2, %ymm1
vcvtph2psx %xmm2, %ymm1 {%k7}
vcvtph2psx %ymm2, %zmm1
vcvtph2psx (%rdi), %xmm1
vcvtph2psx (%rdi), %ymm1
vcvtph2psx (%rdi), %zmm1
vcvtph2psx (%rdi){1to16}, %zmm1 {%k7}
vcvtph2psx (%rdi){1to4}, %xmm1 {%k7}
vcvtph2psx (%rdi){1to8}, %ymm1 {%k7}
vcvtph2psx {sae}, %ymm2, %zmm1 {%k7}
vcvtph2qq %xmm2, %xmm1
vcvtph2qq %xmm2, %ymm1
vcvtph2qq %xmm2, %zmm1
vcvtph2qq (%rdi), %xmm1
vcvtph2qq (%rdi), %ymm1
vcvtph2qq (%rdi), %zmm1
vcvtps2dq %ymm2, %ymm1
vcvtps2dq %zmm2, %zmm1
vcvtps2dq (%rdi), %ymm1
vcvtps2dq (%rdi), %zmm1
vcvtps2dq {rn-sae}, %zmm2, %zmm1
vcvtps2pd %xmm2, %ymm1
vcvtps2pd %ymm2, %zmm1
vcvtps2pd (%rdi), %ymm1
vcvtps2pd (%rdi), %zmm1
vcvtps2pd {sae}, %ymm2, %zmm1
vcvtps2ph $2, %xmm1, (%rdi)
vcvtps2ph $2, %xmm1, (%rdi) {%k7}
vcvtps2ph $2, %xmm2, %xmm1
vcvtps2ph $2, %xmm2, %xmm1 {%k7}
vcvtps2ph $2, %ymm1, (%rdi)
vcvtps2ph $2, %ymm1, (%rdi) {%k7}
vcvtps2ph $2, %ymm2, %xmm1
vcvtps2ph $2, %ymm2, %xmm1 {%k7}
vcvtps2ph $2, %zmm1, (%rdi)
vcvtps2ph $2, %zmm1, (%rdi) {%k7}
vcvtps2ph $2, %zmm2, %ymm1
vcvtps2ph $2, {sae}, %zmm2, %ymm1 {%k7}
vcvtps2phx %xmm2, %xmm1
vcvtps2phx %xmm2, %xmm1 {%k7}
vcvtps2phx %ymm2, %xmm1
vcvtps2phx %ymm2, %xmm1 {%k7}
vcvtps2phx %zmm2, %ymm1
vcvtps2phx (%rdi), %ymm1
vcvtps2phx (%rdi){1to16}, %ymm1 {%k7}
vcvtps2phx (%rdi){1to4}, %xmm1 {%k7}
vcvtps2phx (%rdi){1to8}, %xmm1 {%k7}
vcvtps2phx {rn-sae}, %zmm2, %ymm1 {%k7}
vcvtps2phxx (%rdi), %xmm1
vcvtps2phxy (%rdi), %xmm1
vcvtps2qq %xmm2, %xmm1
vcvtps2qq %xmm2, %ymm1
vcvtps2qq %ymm2, %zmm1
vcvtps2qq (%rdi), %zmm1
vcvtps2qq {rn-sae}, %ymm2, %zmm1
vcvtqq2pd %xmm2, %xmm1
vcvtqq2pd %ymm2, %ymm1
vcvtqq2pd %zmm2, %zmm1
vcvtqq2ph %xmm2, %xmm1
vcvtqq2ph %xmm2, %xmm1 {%k7}
vcvtqq2ph %ymm2, %xmm1
vcvtqq2ph %ymm2, %xmm1 {%k7}
vcvtqq2ph %zmm2, %xmm1
vcvtqq2ph (%rdi){1to2}, %xmm1 {%k7}
vcvtqq2ph (%rdi){1to4}, %xmm1 {%k7}
vcvtqq2ph (%rdi){1to8}, %xmm1 {%k7}
vcvtqq2ph {rn-sae}, %zmm2, %xmm1 {%k7}
vcvtqq2phx (%rdi), %xmm1
vcvtqq2phy (%rdi), %xmm1
vcvtqq2phz (%rdi), %xmm1
vcvtqq2ps %ymm2, %xmm1
vcvtqq2ps %zmm2, %ymm1
vcvtqq2ps (%rdi), %ymm1
vcvtqq2ps {rn-sae}, %zmm2, %ymm1
vcvtqq2psx (%rdi), %xmm1
vcvtqq2psy (%rdi), %xmm1
vcvtsd2sh %xmm3, %xmm2, %xmm1
vcvtsd2sh (%rdi), %xmm2, %xmm1
vcvtsd2sh (%rdi), %xmm2, %xmm1 {%k7}
vcvtsd2sh {rn-sae}, %xmm3, %xmm2, %xmm1 {%k7}
vcvtsd2usi (%rdi), %ecx
vcvtsh2sd %xmm3, %xmm2, %xmm1
vcvtsh2sd (%rdi), %xmm2, %xmm1
vcvtsh2sd (%rdi), %xmm2, %xmm1 {%k7}
vcvtsh2sd {sae}, %xmm3, %xmm2, %xmm1 {%k7}
vcvtsh2si %xmm2, %rcx
vcvtsh2si (%rdi), %rcx
vcvtsh2ss %xmm3, %xmm2, %xmm1
vcvtsh2ss (%rdi), %xmm2, %xmm1
vcvtsh2ss (%rdi), %xmm2, %xmm1 {%k7}
vcvtsh2ss {sae}, %xmm3, %xmm2, %xmm1 {%k7}
vcvtsi2sh %ebx, %xmm2, %xmm1
vcvtsi2shl (%rdi), %xmm2, %xmm1
vcvtsi2ss %rbx, %xmm2, %xmm1
vcvtsi2ssq (%rdi), %xmm2, %xmm1
vcvtss2sh %xmm3, %xmm2, %xmm1
vcvtss2sh (%rdi), %xmm2, %xmm1
vcvtss2sh (%rdi), %xmm2, %xmm1 {%k7}
vcvtss2sh {rn-sae}, %xmm3, %xmm2, %xmm1 {%k7}
vcvtss2si %xmm2, %rcx
vcvtss2si (%rdi), %rcx
vcvtss2usi (%rdi), %rcx
vcvttpd2dqs %xmm2, %xmm1
vcvttpd2dqs %ymm2, %xmm1
vcvttpd2dqs (%rdi), %ymm1
vcvttpd2dqsx (%rdi), %xmm1
vcvttpd2dqsy (%rdi), %xmm1
vcvttps2dq %ymm2, %ymm1
vcvttps2dqs (%rdi), %xmm1
vcvttps2dqs (%rdi), %ymm1
vcvttsd2si %xmm2, %rcx
vcvttsd2si (%rdi), %ecx
vcvttsd2si (%rdi), %rcx
vcvtuw2ph %xmm2, %xmm1
vcvtuw2ph %xmm2, %xmm1 {%k7}
vcvtuw2ph %ymm2, %ymm1
vcvtuw2ph %ymm2, %ymm1 {%k7}
vcvtuw2ph %zmm2, %zmm1
vcvtuw2ph {rn-sae}, %zmm2, %zmm1 {%k7}
vdbpsadbw $2, %xmm3, %xmm2, %xmm1 {%k7}
vdbpsadbw $2, %ymm3, %ymm2, %ymm1 {%k7}
vdbpsadbw $2, %zmm3, %zmm2, %zmm1
vdbpsadbw $2, %zmm3, %zmm2, %zmm1 {%k7}
vdbpsadbw $2, (%rdi), %xmm2, %xmm1 {%k7}
vdbpsadbw $2, (%rdi), %ymm2, %ymm1 {%k7}
vdbpsadbw $2, (%rdi), %zmm2, %zmm1
vdbpsadbw $2, (%rdi), %zmm2, %zmm1 {%k7}
vdivbf16 %zmm3, %zmm2, %zmm1
vdivbf16 (%rdi), %zmm2, %zmm1
vdivpd %ymm3, %ymm2, %ymm1
vdivpd %zmm3, %zmm2, %zmm1
vdivpd (%rdi), %ymm2, %ymm1
vdivpd (%rdi), %zmm2, %zmm1
vdivph %xmm3, %xmm2, %xmm1
vdivph %xmm3, %xmm2, %xmm1 {%k7}
vdivph %ymm3, %ymm2, %ymm1
vdivph %ymm3, %ymm2, %ymm1 {%k7}
vdivph %ymm3, %ymm2, %ymm1 {%k7} {z}
vdivph %zmm3, %zmm2, %zmm1
vdivph (%rdi), %xmm2, %xmm1
vdivph (%rdi), %ymm2, %ymm1
vdivph (%rdi), %zmm2, %zmm1
vdivph (%rdi){1to16}, %ymm2, %ymm1 {%k7}
vdivph (%rdi){1to32}, %zmm2, %zmm1 {%k7}
vdivph (%rdi){1to8}, %xmm2, %xmm1 {%k7}
vdivph {rn-sae}, %zmm3, %zmm2, %zmm1 {%k7}
vdivps %ymm3, %ymm2, %ymm1
vdivps %zmm3, %zmm2, %zmm1
vdivps (%rdi), %ymm2, %ymm1
vdivsh %xmm3, %xmm2, %xmm1
vdivsh (%rdi), %xmm2, %xmm1
vdpbf16ps %xmm3, %xmm2, %xmm1
vdpbf16ps %ymm3, %ymm2, %ymm1
vdpbf16ps %zmm3, %zmm2, %zmm1
vdpbf16ps (%rdi), %xmm2, %xmm1
vdpbf16ps (%rdi), %ymm2, %ymm1
vdpbf16ps (%rdi), %zmm2, %zmm1
vdpphps %zmm3, %zmm2, %zmm1
vdpphps (%rdi), %xmm2, %xmm1
vdpphps (%rdi), %ymm2, %ymm1
vdpphps (%rdi), %zmm2, %zmm1
vdpps $2, %xmm3, %xmm2, %xmm1
vdpps $2, %ymm3, %ymm2, %ymm1
vdpps $2, (%rdi), %ymm2, %ymm1
verr %cx
verr (%rdi)
verw %cx
verw (%rdi)
vexpandpd %xmm2, %xmm1
vexpandpd %xmm2, %xmm1 {%k7}
vexpandpd (%rdi), %xmm1
vexpandpd (%rdi), %ymm1
vextractf128 $2, %ymm1, (%rdi)
vextractf128 $2, %ymm2, %xmm1
vextracti128 $2, %ymm1, (%rdi)
vextracti128 $2, %ymm2, %xmm1
vfcmaddcph %xmm3, %xmm2, %xmm1
vfcmaddcph %xmm3, %xmm2, %xmm1 {%k7}
vfcmaddcph %ymm3, %ymm2, %ymm1
vfcmaddcph %ymm3, %ymm2, %ymm1 {%k7}
vfcmaddcph %zmm3, %zmm2, %zmm1
vfcmaddcph (%rdi), %xmm2, %xmm1
vfcmaddcph (%rdi), %ymm2, %ymm1
vfcmaddcph (%rdi), %zmm2, %zmm1
vfcmaddcph (%rdi){1to16}, %zmm2, %zmm1 {%k7}
vfcmaddcph (%rdi){1to4}, %xmm2, %xmm1 {%k7}
vfcmaddcph (%rdi){1to8}, %ymm2, %ymm1 {%k7}
vfcmaddcph {rn-sae}, %zmm3, %zmm2, %zmm1 {%k7}
vfcmaddcsh (%rdi), %xmm2, %xmm1
vfcmaddcsh (%rdi), %xmm2, %xmm1 {%k7}
vfcmulcph (%rdi), %ymm2, %ymm1
vfcmulcph (%rdi), %zmm2, %zmm1
vfcmulcph (%rdi){1to16}, %zmm2, %zmm1 {%k7}
vfcmulcph (%rdi){1to8}, %ymm2, %ymm1 {%k7}
vfixupimmpd $2, %xmm3, %xmm2, %xmm1
vfixupimmpd $2, %ymm3, %ymm2, %ymm1
vfixupimmpd $2, %zmm3, %zmm2, %zmm1 {%k7}
vfixupimmsd $2, %xmm3, %xmm2, %xmm1
vfixupimmsd $2, %xmm3, %xmm2, %xmm1 {%k7}
vfixupimmsd $2, (%rdi), %xmm2, %xmm1
vfixupimmsd $2, {sae}, %xmm3, %xmm2, %xmm1
vfmadd132bf16 (%rdi), %zmm2, %zmm1
vfmadd132pd %xmm3, %xmm2, %xmm1
vfmadd132pd %ymm3, %ymm2, %ymm1
vfmadd132pd (%rdi), %xmm2, %xmm1
vfmadd132pd (%rdi), %ymm2, %ymm1
vfmadd132ph %xmm3, %xmm2, %xmm1
vfmadd132ph %xmm3, %xmm2, %xmm1 {%k7}
vfmadd132ph %ymm3, %ymm2, %ymm1
vfmadd132ph %ymm3, %ymm2, %ymm1 {%k7}
vfmadd132ph %zmm3, %zmm2, %zmm1
vfmadd132ph (%rdi), %xmm2, %xmm1
vfmadd132ph {rn-sae}, %zmm3, %zmm2, %zmm1 {%k7}
vfmadd132sh %xmm3, %xmm2, %xmm1
vfmadd132sh (%rdi), %xmm2, %xmm1
vfmadd132sh {rn-sae}, %xmm3, %xmm2, %xmm1 {%k7}
vfmaddpd %xmm3, (%rdi), %xmm2, %xmm1
vfmaddpd %ymm3, (%rdi), %ymm2, %ymm1
vfmaddsd %xmm3, (%rdi), %xmm2, %xmm1
vfmaddsd %xmm4, %xmm3, %xmm2, %xmm1
vfmaddsd (%rdi), %xmm3, %xmm2, %xmm1
vfmsub231ss %xmm3, %xmm2, %xmm1 {%k7} {z}
vfpclasspd $2, (%rdi){1to2}, %k1
vfpclasspd $2, (%rdi){1to4}, %k1
vfpclasspd $2, (%rdi){1to8}, %k1
vfpclasspdx $2, (%rdi), %k1
vfpclasspdy $2, (%rdi), %k1
vfpclasspdz $2, (%rdi), %k1
vfpclassph $2, (%rdi){1to16}, %k1
vfpclassph $2, (%rdi){1to32}, %k1
vfpclassph $2, (%rdi){1to8}, %k1
vfpclassphy $2, (%rdi), %k1
vfpclassphz $2, (%rdi), %k1
vfpclasssd $2, %xmm2, %k1
vfpclasssd $2, (%rdi), %k1
vfpclasssd $2, (%rdi), %k1 {%k7}
vfpclasssh $2, %xmm2, %k1
vfpclasssh $2, (%rdi), %k1
vfpclasssh $2, (%rdi), %k1 {%k7}
vfrczpd %xmm2, %xmm1
vfrczpd %ymm2, %ymm1
vfrczpd (%rdi), %xmm1
vfrczpd (%rdi), %ymm1
vfrczsd %xmm2, %xmm1
vgatherdpd %xmm2, (%rdi,%xmm7), %xmm1
vgatherdpd %ymm2, (%rdi,%xmm7), %ymm1
vgatherdpd (%rdi,%xmm7), %xmm1 {%k7}
vgatherdpd (%rdi,%xmm7), %ymm1 {%k7}
vgatherdpd (%rdi,%ymm7), %zmm1 {%k7}
vgatherdps %xmm2, (%rdi,%xmm7), %xmm1
vgatherdps %ymm2, (%rdi,%ymm7), %ymm1
vgatherdps (%rdi,%xmm7), %xmm1 {%k7}
vgatherdps (%rdi,%ymm7), %ymm1 {%k7}
vgatherdps (%rdi,%zmm7), %zmm1 {%k7}
vgatherqpd %xmm2, (%rdi,%xmm7), %xmm1
vgatherqpd %ymm2, (%rdi,%ymm7), %ymm1
vgatherqps %xmm2, (%rdi,%xmm7), %xmm1
vgatherqps %xmm2, (%rdi,%ymm7), %xmm1
vgetexpbf16 %xmm2, %xmm1
vgetexpbf16 %ymm2, %ymm1
vgetexpbf16 %zmm2, %zmm1
vgetexpbf16 (%rdi), %xmm1
vgetexpbf16 (%rdi), %ymm1
vgetexpbf16 (%rdi), %zmm1
vgetexpph %xmm2, %xmm1
vgetexpph %xmm2, %xmm1 {%k7}
vgetexpph %ymm2, %ymm1
vgetexpph %ymm2, %ymm1 {%k7}
vgetexpph %zmm2, %zmm1
vgetexpph (%rdi), %xmm1
vgetexpph {sae}, %zmm2, %zmm1 {%k7}
vgf2p8affineinvqb $2, %xmm3, %xmm2, %xmm1 {%k7}
vgf2p8affineinvqb $2, %xmm3, %xmm2, %xmm1 {%k7} {z}
vgf2p8affineinvqb $2, %ymm3, %ymm2, %ymm1 {%k7}
vgf2p8affineinvqb $2, %ymm3, %ymm2, %ymm1 {%k7} {z}
vgf2p8affineinvqb $2, %zmm3, %zmm2, %zmm1 {%k7}
vgf2p8affineinvqb $2, %zmm3, %zmm2, %zmm1 {%k7} {z}
vgf2p8affineinvqb $2, (%rdi), %xmm2, %xmm1
vgf2p8affineinvqb $2, (%rdi), %ymm2, %ymm1
vgf2p8affineinvqb $2, (%rdi){1to2}, %xmm2, %xmm1
vgf2p8affineinvqb $2, (%rdi){1to2}, %xmm2, %xmm1 {%k7}
vgf2p8affineinvqb $2, (%rdi){1to4}, %ymm2, %ymm1
vgf2p8affineinvqb $2, (%rdi){1to4}, %ymm2, %ymm1 {%k7}
vgf2p8affineinvqb $2, (%rdi){1to8}, %zmm2, %zmm1
vgf2p8affineinvqb $2, (%rdi){1to8}, %zmm2, %zmm1 {%k7}
vgf2p8mulb %xmm3, %xmm2, %xmm1
vgf2p8mulb %xmm3, %xmm2, %xmm1 {%k7}
vgf2p8mulb %xmm3, %xmm2, %xmm1 {%k7} {z}
vgf2p8mulb %ymm3, %ymm2, %ymm1
vgf2p8mulb %ymm3, %ymm2, %ymm1 {%k7}
vgf2p8mulb %ymm3, %ymm2, %ymm1 {%k7} {z}
vgf2p8mulb %zmm3, %zmm2, %zmm1
vgf2p8mulb %zmm3, %zmm2, %zmm1 {%k7}
vgf2p8mulb %zmm3, %zmm2, %zmm1 {%k7} {z}
vgf2p8mulb (%rdi), %xmm2, %xmm1
vgf2p8mulb (%rdi), %xmm2, %xmm1 {%k7}
vgf2p8mulb (%rdi), %ymm2, %ymm1
vgf2p8mulb (%rdi), %ymm2, %ymm1 {%k7}
vgf2p8mulb (%rdi), %zmm2, %zmm1
vgf2p8mulb (%rdi), %zmm2, %zmm1 {%k7}
vhaddpd %xmm3, %xmm2, %xmm1
vhaddpd %ymm3, %ymm2, %ymm1
vhaddpd (%rdi), %ymm2, %ymm1
vinsertf128 $2, %xmm3, %ymm2, %ymm1
vinsertf128 $2, (%rdi), %ymm2, %ymm1
vinsertf32x4 $2, (%rdi), %ymm2, %ymm1
vinsertf32x4 $2, (%rdi), %zmm2, %zmm1
vinserti128 $2, %xmm3, %ymm2, %ymm1
vinserti128 $2, (%rdi), %ymm2, %ymm1
vinserti32x4 $2, (%rdi), %ymm2, %ymm1
vinserti32x4 $2, (%rdi), %zmm2, %zmm1
vinsertps $2, (%rdi), %xmm2, %xmm1
vlddqu (%rdi), %ymm1
vldmxcsr (%rdi)
vmaskmovdqu %xmm2, %xmm1
vmaskmovpd %xmm2, %xmm1, (%rdi)
vmaskmovpd %ymm2, %ymm1, (%rdi)
vmaskmovpd (%rdi), %xmm2, %xmm1
vmaskmovpd (%rdi), %ymm2, %ymm1
vmaskmovps %xmm2, %xmm1, (%rdi)
vmaskmovps %ymm2, %ymm1, (%rdi)
vmaxpd %zmm3, %zmm2, %zmm1
vmaxpd (%rdi), %ymm2, %ymm1
vmaxph %xmm3, %xmm2, %xmm1
vmaxph %xmm3, %xmm2, %xmm1 {%k7}
vmaxph %ymm3, %ymm2, %ymm1
vmaxph %ymm3, %ymm2, %ymm1 {%k7}
vmaxph %zmm3, %zmm2, %zmm1
vmaxph (%rdi), %xmm2, %xmm1
vmaxph {sae}, %zmm3, %zmm2, %zmm1 {%k7}
vmaxsd {sae}, %xmm3, %xmm2, %xmm1
vmaxsh %xmm3, %xmm2, %xmm1
vmaxsh (%rdi), %xmm2, %xmm1
vmaxsh {sae}, %xmm3, %xmm2, %xmm1 {%k7}
vmclear (%rdi)
vmovapd %xmm2, %xmm1 {%k7}
vmovapd %ymm1, (%rdi)
vmovapd %ymm2, %ymm1
vmovapd %ymm2, %ymm1 {%k7}
vmovapd %zmm2, %zmm1
vmovapd %zmm2, %zmm1 {%k7}
vmovapd (%rdi), %xmm1 {%k7}
vmovapd (%rdi), %ymm1
vmovapd (%rdi), %ymm1 {%k7}
vmovapd (%rdi), %zmm1 {%k7}
vmovddup %ymm2, %ymm1
vmovddup %zmm2, %zmm1
vmovddup (%rdi), %xmm1 {%k7}
vmovddup (%rdi), %ymm1
vmovddup (%rdi), %ymm1 {%k7}
vmovddup (%rdi), %zmm1
vmovddup (%rdi), %zmm1 {%k7}
vmovdqa %ymm1, (%rdi)
vmovdqa %ymm2, %ymm1
vmovdqa32 %xmm2, %xmm1
vmovdqa32 %xmm2, %xmm1 {%k7}
vmovdqa32 %ymm2, %ymm1
vmovdqa32 %ymm2, %ymm1 {%k7}
vmovdqa32 %zmm2, %zmm1
vmovdqa32 %zmm2, %zmm1 {%k7}
vmovdqa32 (%rdi), %xmm1
vmovdqa32 (%rdi), %xmm1 {%k7}
vmovdqa32 (%rdi), %ymm1
vmovdqa32 (%rdi), %ymm1 {%k7}
vmovdqa32 (%rdi), %zmm1 {%k7}
vmovdqu %ymm1, (%rdi)
vmovdqu16 %xmm2, %xmm1 {%k7}
vmovdqu16 %ymm2, %ymm1 {%k7}
vmovdqu16 %zmm2, %zmm1 {%k7}
vmovdqu16 (%rdi), %xmm1 {%k7}
vmovdqu16 (%rdi), %ymm1 {%k7}
vmovdqu16 (%rdi), %zmm1 {%k7}
vmovdqu8 %zmm1, (%rdi)
vmovdqu8 %zmm1, (%rdi) {%k7}
vmovmskpd %ymm2, %ecx
vmovntdq %xmm1, (%rdi)
vmovntdq %ymm1, (%rdi)
vmovntdq %zmm1, (%rdi)
vmovntdqa (%rdi), %ymm1
vmovntpd %xmm1, (%rdi)
vmovntpd %ymm1, (%rdi)
vmovntpd %zmm1, (%rdi)
vmovntps %xmm1, (%rdi)
vmovntps %ymm1, (%rdi)
vmovntps %zmm1, (%rdi)
vmovrsd (%rdi), %xmm1
vmovsd (%rdi), %xmm1 {%k7}
vmovsh %xmm1, (%rdi)
vmovsh %xmm3, %xmm2, %xmm1
vmovsh %xmm3, %xmm2, %xmm1 {%k7}
vmovsh (%rdi), %xmm1
vmovsh (%rdi), %xmm1 {%k7}
vmovshdup %ymm2, %ymm1
vmovshdup %zmm2, %zmm1
vmpsadbw $2, %ymm3, %ymm2, %ymm1
vmpsadbw $2, (%rdi), %ymm2, %ymm1
vmptrst (%rdi)
vmulbf16 %zmm3, %zmm2, %zmm1
vmulbf16 (%rdi), %zmm2, %zmm1
vmulpd %ymm3, %ymm2, %ymm1
vmulpd (%rdi), %ymm2, %ymm1
vmulph %xmm3, %xmm2, %xmm1
vmulph %xmm3, %xmm2, %xmm1 {%k7}
vmulph %ymm3, %ymm2, %ymm1
vmulph %ymm3, %ymm2, %ymm1 {%k7}
vmulph %zmm3, %zmm2, %zmm1
vmulph (%rdi), %xmm2, %xmm1
vmulph {rn-sae}, %zmm3, %zmm2, %zmm1 {%k7}
vmulps %ymm3, %ymm2, %ymm1
vmulps (%rdi), %ymm2, %ymm1
vmulsh %xmm3, %xmm2, %xmm1
vmulsh (%rdi), %xmm2, %xmm1
vmulsh {rn-sae}, %xmm3, %xmm2, %xmm1 {%k7}
vp2intersectd %xmm3, %xmm2, %k2
vp2intersectd %ymm3, %ymm2, %k2
vp2intersectd %zmm3, %zmm2, %k2
vp2intersectd (%rdi), %xmm2, %k2
vp2intersectd (%rdi), %ymm2, %k2
vp2intersectd (%rdi), %zmm2, %k2
vp2intersectq %xmm3, %xmm2, %k2
vp2intersectq %ymm3, %ymm2, %k2
vp2intersectq %zmm3, %zmm2, %k2
vp2intersectq (%rdi), %xmm2, %k2
vp2intersectq (%rdi), %ymm2, %k2
vp2intersectq (%rdi), %zmm2, %k2
vpabsb %xmm2, %xmm1 {%k7}
vpabsb %ymm2, %ymm1 {%k7}
vpabsb %zmm2, %zmm1 {%k7}
vpabsb (%rdi), %xmm1 {%k7}
vpabsb (%rdi), %ymm1 {%k7}
vpabsb (%rdi), %zmm1 {%k7}
vpabsd %ymm2, %ymm1
vpabsd %zmm2, %zmm1
vpabsd (%rdi), %ymm1
vpabsd (%rdi), %zmm1
vpackssdw %xmm3, %xmm2, %xmm1 {%k7}
vpackssdw %ymm3, %ymm2, %ymm1
vpackssdw %ymm3, %ymm2, %ymm1 {%k7}
vpackssdw %zmm3, %zmm2, %zmm1
vpackssdw %zmm3, %zmm2, %zmm1 {%k7}
vpackssdw (%rdi), %ymm2, %ymm1
vpackssdw (%rdi), %zmm2, %zmm1
vpackssdw (%rdi){1to16}, %zmm2, %zmm1 {%k7}
vpackssdw (%rdi){1to4}, %xmm2, %xmm1 {%k7}
vpackssdw (%rdi){1to8}, %ymm2, %ymm1 {%k7}
vpaddb %xmm3, %xmm2, %xmm1 {%k7}
vpaddb %ymm3, %ymm2, %ymm1 {%k7}
vpaddb %zmm3, %zmm2, %zmm1 {%k7}
vpaddb (%rdi), %xmm2, %xmm1 {%k7}
vpaddb (%rdi), %ymm2, %ymm1 {%k7}
vpaddb (%rdi), %zmm2, %zmm1 {%k7}
vpaddd %ymm3, %ymm2, %ymm1
vpaddd %zmm3, %zmm2, %zmm1
vpaddd (%rdi), %ymm2, %ymm1
vpaddd (%rdi), %zmm2, %zmm1
vpaddsb (%rdi), %xmm2, %xmm1 {%k7}
vpaddsb (%rdi), %ymm2, %ymm1 {%k7}
vpaddsb (%rdi), %zmm2, %zmm1 {%k7}
vpalignr $2, %xmm3, %xmm2, %xmm1 {%k7}
vpalignr $2, %ymm3, %ymm2, %ymm1
vpalignr $2, %ymm3, %ymm2, %ymm1 {%k7}
vpalignr $2, %zmm3, %zmm2, %zmm1 {%k7}
vpalignr $2, (%rdi), %xmm2, %xmm1 {%k7}
vpalignr $2, (%rdi), %ymm2, %ymm1
vpalignr $2, (%rdi), %ymm2, %ymm1 {%k7}
vpalignr $2, (%rdi), %zmm2, %zmm1
vpalignr $2, (%rdi), %zmm2, %zmm1 {%k7}
vpand %ymm3, %ymm2, %ymm1
vpandd %zmm3, %zmm2, %zmm1
vpandd (%rdi), %zmm2, %zmm1
vpandn %xmm2, %xmm2, %xmm1
vpandn %xmm3, %xmm2, %xmm1
vpandn %ymm2, %ymm2, %ymm1
vpandn %ymm3, %ymm2, %ymm1
vpandn (%rdi), %ymm2, %ymm1
vpandnd %xmm2, %xmm2, %xmm1
vpandnd %xmm3, %xmm2, %xmm1
vpandnd %ymm2, %ymm2, %ymm1
vpandnd %ymm3, %ymm2, %ymm1
vpandnd %zmm2, %zmm2, %zmm1
vpandnd %zmm3, %zmm2, %zmm1
vpblendd $2, %xmm3, %xmm2, %xmm1
vpblendd $2, %ymm3, %ymm2, %ymm1
vpblendd $2, (%rdi), %xmm2, %xmm1
vpblendd $2, (%rdi), %ymm2, %ymm1
vpblendmb %xmm3, %xmm2, %xmm1 {%k7}
vpblendmb %ymm3, %ymm2, %ymm1 {%k7}
vpblendmb %zmm3, %zmm2, %zmm1 {%k7}
vpblendmb (%rdi), %xmm2, %xmm1 {%k7}
vpblendmb (%rdi), %ymm2, %ymm1 {%k7}
vpblendmb (%rdi), %zmm2, %zmm1 {%k7}
vpblendmd %xmm3, %xmm2, %xmm1
vpblendmd %ymm3, %ymm2, %ymm1
vpblendmd %zmm3, %zmm2, %zmm1
vpblendmd (%rdi), %xmm2, %xmm1
vpblendmd (%rdi), %ymm2, %ymm1
vpblendmd (%rdi), %zmm2, %zmm1
vpblendvb %xmm3, (%rdi), %xmm2, %xmm1
vpblendvb %xmm4, %xmm3, %xmm2, %xmm1
vpblendvb %ymm3, (%rdi), %ymm2, %ymm1
vpblendvb %ymm4, %ymm3, %ymm2, %ymm1
vpblendw $2, %xmm3, %xmm2, %xmm1
vpblendw $2, %ymm3, %ymm2, %ymm1
vpblendw $2, (%rdi), %xmm2, %xmm1
vpblendw $2, (%rdi), %ymm2, %ymm1
vpbroadcastb %xmm2, %xmm1
vpbroadcastb %xmm2, %xmm1 {%k7}
vpbroadcastb (%rdi), %xmm1
vpbroadcastb (%rdi), %xmm1 {%k7}
vpbroadcastb (%rdi), %ymm1
vpbroadcastb (%rdi), %ymm1 {%k7}
vpbroadcastd %edx, %xmm1
vpbroadcastd %edx, %ymm1
vpbroadcastd %xmm2, %xmm1
vpbroadcastd %xmm2, %ymm1
vpbroadcastd (%rdi), %xmm1
vpbroadcastd (%rdi), %ymm1
vpbroadcastmb2q %k2, %xmm1
vpbroadcastw (%rdi), %xmm1
vpbroadcastw (%rdi), %ymm1
vpclmulqdq $2, %xmm3, %xmm2, %xmm1
vpclmulqdq $2, (%rdi), %ymm2, %ymm1
vpcmov %xmm3, (%rdi), %xmm2, %xmm1
vpcmov %ymm3, (%rdi), %ymm2, %ymm1
vpcmov %ymm4, %ymm3, %ymm2, %ymm1
vpcmov (%rdi), %xmm3, %xmm2, %xmm1
vpcmov (%rdi), %ymm3, %ymm2, %ymm1
vpcmpeqd %ymm2, %ymm2, %ymm1
vpcmpeqd %ymm3, %ymm2, %ymm1
vpcmpeqd (%rdi), %ymm2, %ymm1
vpcmpeqq %xmm2, %xmm2, %xmm1
vpcmpeqq %xmm3, %xmm2, %xmm1
vpcmpeqq %ymm2, %ymm2, %ymm1
vpcmpeqq %ymm3, %ymm2, %ymm1
vpcmpgtd %xmm2, %xmm2, %k1
vpcmpgtd %xmm2, %xmm2, %xmm1
vpcmpgtd %xmm3, %xmm2, %k1
vpcmpgtd %xmm3, %xmm2, %xmm1
vpcmpgtd %ymm2, %ymm2, %k1
vpcmpgtd %ymm2, %ymm2, %ymm1
vpcmpgtd %ymm3, %ymm2, %k1
vpcmpgtd %ymm3, %ymm2, %ymm1
vpcmpgtd %zmm2, %zmm2, %k1
vpcmpgtd %zmm3, %zmm2, %k1
vpcmpgtq %xmm2, %xmm2, %xmm1
vpcmpgtq %xmm3, %xmm2, %xmm1
vpcmpgtq %ymm2, %ymm2, %ymm1
vpcmpgtq %ymm3, %ymm2, %ymm1
vpcmpgtq (%rdi), %xmm2, %xmm1
vpcmpgtq (%rdi), %ymm2, %ymm1
vpcmpled %xmm3, %xmm2, %k1
vpcmpled %ymm3, %ymm2, %k1
vpcmpled %zmm3, %zmm2, %k1
vpcmpled (%rdi){1to16}, %zmm2, %k1
vpcmpled (%rdi){1to4}, %xmm2, %k1
vpcmpled (%rdi){1to8}, %ymm2, %k1
vpcompressb %xmm1, (%rdi)
vpcompressb %xmm1, (%rdi) {%k7}
vpcompressb %xmm2, %xmm1
vpcompressb %xmm2, %xmm1 {%k7}
vpcompressb %ymm2, %ymm1
vpcompressb %ymm2, %ymm1 {%k7}
vpcompressb %zmm1, (%rdi)
vpcompressb %zmm1, (%rdi) {%k7}
vpcompressb %zmm2, %zmm1
vpcompressb %zmm2, %zmm1 {%k7}
vpconflictd %xmm2, %xmm1
vpconflictd %ymm2, %ymm1
vpconflictd %zmm2, %zmm1
vpconflictd %zmm2, %zmm1 {%k7}
vpconflictd (%rdi), %xmm1
vpconflictd (%rdi), %ymm1
vpconflictd (%rdi), %zmm1
vpconflictq %xmm2, %xmm1
vpconflictq %ymm2, %ymm1
vpconflictq %zmm2, %zmm1
vpconflictq %zmm2, %zmm1 {%k7}
vpconflictq (%rdi), %xmm1
vpconflictq (%rdi), %ymm1
vpconflictq (%rdi), %zmm1
vpdpbssds %ymm3, %ymm2, %ymm1
vpdpbssds (%rdi), %ymm2, %ymm1
vpdpbssds (%rdi), %zmm2, %zmm1
vpdpbusds %zmm3, %zmm2, %zmm1
vperm2f128 $136, %ymm2, %ymm2, %ymm1
vperm2f128 $2, %ymm3, %ymm2, %ymm1
vperm2f128 $2, (%rdi), %ymm2, %ymm1
vperm2i128 $2, %ymm3, %ymm2, %ymm1
vperm2i128 $2, (%rdi), %ymm2, %ymm1
vpermb %xmm3, %xmm2, %xmm1
vpermb %xmm3, %xmm2, %xmm1 {%k7}
vpermb %ymm3, %ymm2, %ymm1 {%k7}
vpermb %zmm3, %zmm2, %zmm1 {%k7}
vpermb (%rdi), %xmm2, %xmm1
vpermb (%rdi), %xmm2, %xmm1 {%k7}
vpermd %ymm3, %ymm2, %ymm1
vpermd %zmm3, %zmm2, %zmm1
vpermd (%rdi), %ymm2, %ymm1
vpermi2b %xmm3, %xmm2, %xmm1
vpermi2b %xmm3, %xmm2, %xmm1 {%k7}
vpermi2b %ymm3, %ymm2, %ymm1
vpermi2b %ymm3, %ymm2, %ymm1 {%k7}
vpermi2b %zmm3, %zmm2, %zmm1
vpermi2b %zmm3, %zmm2, %zmm1 {%k7}
vpermi2b (%rdi), %xmm2, %xmm1
vpermi2b (%rdi), %xmm2, %xmm1 {%k7}
vpermi2b (%rdi), %ymm2, %ymm1
vpermi2b (%rdi), %ymm2, %ymm1 {%k7}
vpermi2b (%rdi), %zmm2, %zmm1
vpermi2b (%rdi), %zmm2, %zmm1 {%k7}
vpermi2d %xmm3, %xmm2, %xmm1
vpermi2d (%rdi), %xmm2, %xmm1
vpermi2pd %xmm3, %xmm2, %xmm1
vpermi2pd %ymm3, %ymm2, %ymm1
vpermi2pd %zmm3, %zmm2, %zmm1
vpermi2pd (%rdi), %xmm2, %xmm1
vpermi2pd (%rdi), %ymm2, %ymm1
vpermi2w %xmm3, %xmm2, %xmm1
vpermi2w %xmm3, %xmm2, %xmm1 {%k7}
vpermi2w %ymm3, %ymm2, %ymm1
vpermi2w %ymm3, %ymm2, %ymm1 {%k7}
vpermi2w %zmm3, %zmm2, %zmm1
vpermi2w %zmm3, %zmm2, %zmm1 {%k7}
vpermi2w (%rdi), %xmm2, %xmm1
vpermi2w (%rdi), %xmm2, %xmm1 {%k7}
vpermi2w (%rdi), %ymm2, %ymm1
vpermi2w (%rdi), %ymm2, %ymm1 {%k7}
vpermi2w (%rdi), %zmm2, %zmm1
vpermi2w (%rdi), %zmm2, %zmm1 {%k7}
vpermil2pd $2, %xmm3, (%rdi), %xmm2, %xmm1
vpermil2pd $2, %xmm4, %xmm3, %xmm2, %xmm1
vpermil2pd $2, %ymm3, (%rdi), %ymm2, %ymm1
vpermil2pd $2, %ymm4, %ymm3, %ymm2, %ymm1
vpermil2pd $2, (%rdi), %xmm3, %xmm2, %xmm1
vpermil2pd $2, (%rdi), %ymm3, %ymm2, %ymm1
vpermilpd $2, (%rdi), %xmm1
vpermilpd $2, (%rdi), %ymm1
vpermilpd $2, (%rdi){1to2}, %xmm1
vpermilpd $2, (%rdi){1to8}, %zmm1
vpermilpd %xmm3, %xmm2, %xmm1
vpermilpd %ymm3, %ymm2, %ymm1
vpermilpd %zmm3, %zmm2, %zmm1
vpermilpd (%rdi), %xmm2, %xmm1
vpermilpd (%rdi), %ymm2, %ymm1
vpermilpd (%rdi), %zmm2, %zmm1
vpermpd $2, %ymm2, %ymm1
vpermpd $2, (%rdi), %ymm1
vpermpd $2, (%rdi){1to4}, %ymm1
vpermps %ymm3, %ymm2, %ymm1
vpermps (%rdi), %ymm2, %ymm1
vpermq $2, %ymm2, %ymm1
vpermq $2, (%rdi), %ymm1
vpermq $2, (%rdi){1to4}, %ymm1
vpermq %zmm3, %zmm2, %zmm1
vpermt2w (%rdi), %xmm2, %xmm1
vpermt2w (%rdi), %xmm2, %xmm1 {%k7}
vpermt2w (%rdi), %ymm2, %ymm1
vpermt2w (%rdi), %ymm2, %ymm1 {%k7}
vpermt2w (%rdi), %zmm2, %zmm1
vpermt2w (%rdi), %zmm2, %zmm1 {%k7}
vpermw %xmm3, %xmm2, %xmm1
vpermw %xmm3, %xmm2, %xmm1 {%k7}
vpermw %ymm3, %ymm2, %ymm1
vpermw %ymm3, %ymm2, %ymm1 {%k7}
vpermw %zmm3, %zmm2, %zmm1
vpermw %zmm3, %zmm2, %zmm1 {%k7}
vpermw (%rdi), %xmm2, %xmm1
vpermw (%rdi), %xmm2, %xmm1 {%k7}
vpermw (%rdi), %ymm2, %ymm1
vpermw (%rdi), %ymm2, %ymm1 {%k7}
vpermw (%rdi), %zmm2, %zmm1
vpermw (%rdi), %zmm2, %zmm1 {%k7}
vpexpandb %xmm2, %xmm1
vpexpandb %xmm2, %xmm1 {%k7}
vpexpandb %ymm2, %ymm1 {%k7}
vpexpandb %zmm2, %zmm1 {%k7}
vpexpandb (%rdi), %xmm1
vpexpandb (%rdi), %xmm1 {%k7}
vpexpandb (%rdi), %ymm1
vphaddd %xmm3, %xmm2, %xmm1
vphaddd %ymm3, %ymm2, %ymm1
vphaddd (%rdi), %xmm2, %xmm1
vphaddd (%rdi), %ymm2, %ymm1
vphaddsw %ymm3, %ymm2, %ymm1
vphaddsw (%rdi), %ymm2, %ymm1
vplzcntd %xmm2, %xmm1
vplzcntd %ymm2, %ymm1
vplzcntd %zmm2, %zmm1
vplzcntd (%rdi), %xmm1
vplzcntd (%rdi), %ymm1
vplzcntd (%rdi), %zmm1
vpmacsdqh %xmm4, %xmm3, %xmm2, %xmm1
vpmadd52huq %xmm3, %xmm2, %xmm1
vpmadd52huq %ymm3, %ymm2, %ymm1
vpmadd52huq %zmm3, %zmm2, %zmm1
vpmadd52huq (%rdi), %xmm2, %xmm1
vpmadd52huq (%rdi), %ymm2, %ymm1
vpmadd52huq (%rdi), %zmm2, %zmm1
vpmaddubsw %xmm3, %xmm2, %xmm1 {%k7}
vpmaddubsw %ymm3, %ymm2, %ymm1 {%k7}
vpmaddubsw %zmm3, %zmm2, %zmm1 {%k7}
vpmaddubsw (%rdi), %xmm2, %xmm1 {%k7}
vpmaddubsw (%rdi), %ymm2, %ymm1 {%k7}
vpmaddubsw (%rdi), %zmm2, %zmm1 {%k7}
vpmaskmovd %xmm2, %xmm1, (%rdi)
vpmaskmovd %ymm2, %ymm1, (%rdi)
vpmaskmovd (%rdi), %xmm2, %xmm1
vpmaskmovd (%rdi), %ymm2, %ymm1
vpmaskmovq %xmm2, %xmm1, (%rdi)
vpmaskmovq %ymm2, %ymm1, (%rdi)
vpmaskmovq (%rdi), %xmm2, %xmm1
vpmaskmovq (%rdi), %ymm2, %ymm1
vpmaxsb %xmm3, %xmm2, %xmm1 {%k7}
vpmaxsd %ymm3, %ymm2, %ymm1
vpmaxsd (%rdi), %zmm2, %zmm1
vpmaxsq %xmm3, %xmm2, %xmm1
vpmaxsq %ymm3, %ymm2, %ymm1
vpmaxsq %zmm3, %zmm2, %zmm1
vpmaxsq (%rdi), %xmm2, %xmm1
vpmaxsq (%rdi), %ymm2, %ymm1
vpmaxsq (%rdi), %zmm2, %zmm1
vpmovb2m %xmm2, %k1
vpmovdb %ymm2, %xmm1 {%k7}
vpmovdb %zmm2, %xmm1 {%k7}
vpmovmskb %ymm2, %ecx
vpmovqb %xmm1, (%rdi)
vpmovqd %xmm1, (%rdi)
vpmovqd %xmm2, %xmm1
vpmovqd %ymm1, (%rdi)
vpmovqd %ymm1, (%rdi) {%k7}
vpmovqd %zmm2, %ymm1
vpmovsqd %xmm1, (%rdi)
vpmovsqd %xmm1, (%rdi) {%k7}
vpmovsqd %xmm2, %xmm1
vpmovsqd %ymm1, (%rdi) {%k7}
vpmovsqd %ymm2, %xmm1
vpmovsqd %zmm1, (%rdi)
vpmovsqd %zmm1, (%rdi) {%k7}
vpmovsqd %zmm2, %ymm1
vpmovsxbd %xmm2, %ymm1
vpmovsxbd %xmm2, %zmm1
vpmovsxbd (%rdi), %ymm1
vpmovsxbw %xmm2, %xmm1 {%k7}
vpmovsxbw %xmm2, %ymm1 {%k7}
vpmovsxbw %ymm2, %zmm1 {%k7}
vpmovsxbw (%rdi), %xmm1 {%k7}
vpmovsxbw (%rdi), %ymm1 {%k7}
vpmovsxdq (%rdi), %ymm1
vpmovusqw %xmm2, %xmm1
vpmovusqw %xmm2, %xmm1 {%k7}
vpmovusqw %ymm2, %xmm1 {%k7}
vpmovusqw %zmm2, %xmm1
vpmovusqw %zmm2, %xmm1 {%k7}
vpmovzxbd (%rdi), %ymm1
vpmuldq %ymm3, %ymm2, %ymm1
vpmuldq (%rdi), %ymm2, %ymm1
vpmulld %ymm3, %ymm2, %ymm1
vpmulld %zmm3, %zmm2, %zmm1
vpmulld (%rdi), %ymm2, %ymm1
vpmulld (%rdi), %zmm2, %zmm1
vpmullq %xmm3, %xmm2, %xmm1
vpmullq %ymm3, %ymm2, %ymm1
vpmullq %zmm3, %zmm2, %zmm1
vpmullq (%rdi), %xmm2, %xmm1
vpmullq (%rdi), %ymm2, %ymm1
vpmullq (%rdi), %zmm2, %zmm1
vpmultishiftqb %xmm3, %xmm2, %xmm1
vpmultishiftqb %xmm3, %xmm2, %xmm1 {%k7}
vpmultishiftqb %ymm3, %ymm2, %ymm1 {%k7}
vpmultishiftqb %zmm3, %zmm2, %zmm1 {%k7}
vpmultishiftqb (%rdi), %xmm2, %xmm1
vpmultishiftqb (%rdi), %ymm2, %ymm1
vpmultishiftqb (%rdi), %zmm2, %zmm1
vpmultishiftqb (%rdi){1to2}, %xmm2, %xmm1 {%k7}
vpmultishiftqb (%rdi){1to4}, %ymm2, %ymm1 {%k7}
vpmultishiftqb (%rdi){1to8}, %zmm2, %zmm1 {%k7}
vpopcntb %xmm2, %xmm1 {%k7}
vpopcntb (%rdi), %xmm1 {%k7}
vpopcntb (%rdi), %ymm1 {%k7}
vpopcntb (%rdi), %zmm1 {%k7}
vpopcntd %xmm2, %xmm1
vpopcntd %ymm2, %ymm1
vpopcntd %zmm2, %zmm1
vpopcntd (%rdi), %xmm1
vpopcntd (%rdi), %ymm1
vpopcntd (%rdi), %zmm1
vpperm %xmm3, (%rdi), %xmm2, %xmm1
vpperm %xmm4, %xmm3, %xmm2, %xmm1
vpperm (%rdi), %xmm3, %xmm2, %xmm1
vprold $2, %xmm2, %xmm1
vprold $2, %ymm2, %ymm1
vprold $2, %zmm2, %zmm1
vprold $2, (%rdi){1to16}, %zmm1
vprold $2, (%rdi){1to4}, %xmm1
vprold $2, (%rdi){1to8}, %ymm1
vprolvd %xmm3, %xmm2, %xmm1
vprolvd %ymm3, %ymm2, %ymm1
vprolvd %zmm3, %zmm2, %zmm1
vprolvd (%rdi), %zmm2, %zmm1
vprotd $2, (%rdi), %xmm1
vprotd %xmm2, (%rdi), %xmm1
vprotd %xmm3, %xmm2, %xmm1
vpsadbw %ymm3, %ymm2, %ymm1
vpsadbw (%rdi), %ymm2, %ymm1
vpscatterdd %xmm1, (%rdi,%xmm7) {%k7}
vpscatterdd %ymm1, (%rdi,%ymm7) {%k7}
vpscatterdd %zmm1, (%rdi,%zmm7) {%k7}
vpscatterdq %xmm1, (%rdi,%xmm7) {%k7}
vpscatterdq %ymm1, (%rdi,%xmm7) {%k7}
vpscatterdq %zmm1, (%rdi,%ymm7) {%k7}
vpscatterqd %xmm1, (%rdi,%xmm7) {%k7}
vpscatterqd %xmm1, (%rdi,%ymm7) {%k7}
vpshldd $2, %xmm3, %xmm2, %xmm1
vpshldd $2, %xmm3, %xmm2, %xmm1 {%k7}
vpshldd $2, %ymm3, %ymm2, %ymm1
vpshldd $2, %ymm3, %ymm2, %ymm1 {%k7}
vpshldd $2, %zmm3, %zmm2, %zmm1
vpshldd $2, %zmm3, %zmm2, %zmm1 {%k7}
vpshldd $2, (%rdi){1to16}, %zmm2, %zmm1
vpshldd $2, (%rdi){1to16}, %zmm2, %zmm1 {%k7}
vpshldd $2, (%rdi){1to4}, %xmm2, %xmm1
vpshldd $2, (%rdi){1to4}, %xmm2, %xmm1 {%k7}
vpshldd $2, (%rdi){1to8}, %ymm2, %ymm1
vpshldd $2, (%rdi){1to8}, %ymm2, %ymm1 {%k7}
vpshldvd %xmm3, %xmm2, %xmm1
vpshldvd %ymm3, %ymm2, %ymm1
vpshldvd %zmm3, %zmm2, %zmm1
vpshldvw %xmm3, %xmm2, %xmm1 {%k7}
vpshldvw %ymm3, %ymm2, %ymm1 {%k7}
vpshldvw %zmm3, %zmm2, %zmm1 {%k7}
vpshldvw (%rdi), %xmm2, %xmm1 {%k7}
vpshldvw (%rdi), %ymm2, %ymm1 {%k7}
vpshldvw (%rdi), %zmm2, %zmm1 {%k7}
vpshldw $2, %xmm3, %xmm2, %xmm1 {%k7}
vpshldw $2, %ymm3, %ymm2, %ymm1 {%k7}
vpshldw $2, %zmm3, %zmm2, %zmm1 {%k7}
vpshldw $2, (%rdi), %xmm2, %xmm1 {%k7}
vpshldw $2, (%rdi), %ymm2, %ymm1 {%k7}
vpshldw $2, (%rdi), %zmm2, %zmm1 {%k7}
vpshufb %xmm3, %xmm2, %xmm1 {%k7}
vpshufb %ymm3, %ymm2, %ymm1
vpshufb %ymm3, %ymm2, %ymm1 {%k7}
vpshufb %zmm3, %zmm2, %zmm1
vpshufb %zmm3, %zmm2, %zmm1 {%k7}
vpshufb (%rdi), %xmm2, %xmm1 {%k7}
vpshufb (%rdi), %ymm2, %ymm1
vpshufb (%rdi), %ymm2, %ymm1 {%k7}
vpshufb (%rdi), %zmm2, %zmm1
vpshufb (%rdi), %zmm2, %zmm1 {%k7}
vpshufbitqmb %xmm3, %xmm2, %k1
vpshufbitqmb %xmm3, %xmm2, %k1 {%k7}
vpshufbitqmb %ymm3, %ymm2, %k1
vpshufbitqmb %ymm3, %ymm2, %k1 {%k7}
vpshufbitqmb %zmm3, %zmm2, %k1
vpshufbitqmb %zmm3, %zmm2, %k1 {%k7}
vpshufbitqmb (%rdi), %xmm2, %k1
vpshufbitqmb (%rdi), %xmm2, %k1 {%k7}
vpshufbitqmb (%rdi), %ymm2, %k1
vpshufbitqmb (%rdi), %ymm2, %k1 {%k7}
vpshufbitqmb (%rdi), %zmm2, %k1
vpshufbitqmb (%rdi), %zmm2, %k1 {%k7}
vpshufd $2, (%rdi), %ymm1
vpshufd $2, (%rdi){1to8}, %ymm1
vpshufhw $2, (%rdi), %ymm1 {%k7}
vpshufhw $2, (%rdi), %zmm1 {%k7}
vpslld $2, %ymm2, %ymm1
vpslld $2, %zmm2, %zmm1
vpslld %xmm3, %ymm2, %ymm1
vpslld %xmm3, %zmm2, %zmm1
vpslld (%rdi), %ymm2, %ymm1
vpslld (%rdi), %zmm2, %zmm1
vpslldq $2, %ymm2, %ymm1
vpslldq $2, %zmm2, %zmm1
vpsllvd %ymm3, %ymm2, %ymm1
vpsllvd %zmm3, %zmm2, %zmm1
vpsllvd (%rdi), %ymm2, %ymm1
vpsllvq %xmm3, %xmm2, %xmm1
vpsllvq %ymm3, %ymm2, %ymm1
vpsllvq (%rdi), %xmm2, %xmm1
vpsllvq (%rdi), %ymm2, %ymm1
vpsllvw %xmm3, %xmm2, %xmm1 {%k7}
vpsllvw %ymm3, %ymm2, %ymm1 {%k7}
vpsllvw %zmm3, %zmm2, %zmm1 {%k7}
vpsllvw (%rdi), %xmm2, %xmm1 {%k7}
vpsllvw (%rdi), %ymm2, %ymm1 {%k7}
vpsllvw (%rdi), %zmm2, %zmm1 {%k7}
vpsllw $2, %xmm2, %xmm1 {%k7}
vpsllw $2, %ymm2, %ymm1 {%k7}
vpsllw $2, %zmm2, %zmm1 {%k7}
vpsllw $2, (%rdi), %xmm1 {%k7}
vpsllw $2, (%rdi), %ymm1 {%k7}
vpsllw $2, (%rdi), %zmm1 {%k7}
vpsllw %xmm3, %xmm2, %xmm1 {%k7}
vpsllw %xmm3, %ymm2, %ymm1 {%k7}
vpsllw %xmm3, %zmm2, %zmm1 {%k7}
vpsllw (%rdi), %xmm2, %xmm1 {%k7}
vpsllw (%rdi), %ymm2, %ymm1 {%k7}
vpsllw (%rdi), %zmm2, %zmm1 {%k7}
vpsubd %xmm2, %xmm2, %xmm1
vpsubd %xmm3, %xmm2, %xmm1
vpsubd %ymm2, %ymm2, %ymm1
vpsubd %ymm3, %ymm2, %ymm1
vpsubd %zmm2, %zmm2, %zmm1
vpsubd %zmm3, %zmm2, %zmm1
vpsubsb %ymm2, %ymm2, %ymm1
vpsubsb %ymm3, %ymm2, %ymm1
vptest %ymm2, %ymm1
vptest (%rdi), %ymm1
vptestmd %xmm3, %xmm2, %k1
vptestmd %xmm3, %xmm2, %k1 {%k7}
vptestmd %ymm3, %ymm2, %k1
vptestmd %zmm3, %zmm2, %k1
vptestmd %zmm3, %zmm2, %k1 {%k7}
vptestmd (%rdi), %xmm2, %k1
vptestmd (%rdi), %ymm2, %k1
vptestmd (%rdi), %zmm2, %k1
vpunpckhdq (%rdi), %ymm2, %ymm1
vpunpckhwd %xmm3, %xmm2, %xmm1 {%k7}
vpunpckhwd %ymm3, %ymm2, %ymm1 {%k7}
vpunpckhwd %zmm3, %zmm2, %zmm1 {%k7}
vpunpckhwd (%rdi), %xmm2, %xmm1 {%k7}
vpunpckhwd (%rdi), %ymm2, %ymm1 {%k7}
vpxor %xmm2, %xmm2, %xmm1
vpxor %xmm3, %xmm2, %xmm1
vpxor %ymm2, %ymm2, %ymm1
vpxor %ymm3, %ymm2, %ymm1
vpxord %xmm2, %xmm2, %xmm1
vpxord %xmm3, %xmm2, %xmm1
vpxord %ymm2, %ymm2, %ymm1
vpxord %ymm3, %ymm2, %ymm1
vpxord %zmm2, %zmm2, %zmm1
vpxord %zmm3, %zmm2, %zmm1
vrcp14pd %zmm2, %zmm1
vrcp14pd (%rdi), %xmm1
vrcp14pd (%rdi), %ymm1
vrcp14pd (%rdi), %zmm1
vrcpph %zmm2, %zmm1 {%k7}
vrcpph (%rdi){1to32}, %zmm1 {%k7}
vrcpps %ymm2, %ymm1
vrcpps (%rdi), %ymm1
vreducepd $2, %xmm2, %xmm1
vreducepd $2, %zmm2, %zmm1
vreduceph $2, %xmm2, %xmm1
vreduceph $2, %xmm2, %xmm1 {%k7}
vreduceph $2, %ymm2, %ymm1
vreduceph $2, %ymm2, %ymm1 {%k7}
vreduceph $2, %zmm2, %zmm1
vreduceph $2, (%rdi){1to16}, %ymm1
vreduceph $2, (%rdi){1to16}, %ymm1 {%k7}
vreduceph $2, (%rdi){1to32}, %zmm1
vreduceph $2, (%rdi){1to32}, %zmm1 {%k7}
vreduceph $2, (%rdi){1to8}, %xmm1
vreduceph $2, (%rdi){1to8}, %xmm1 {%k7}
vreduceph $2, {sae}, %zmm2, %zmm1 {%k7}
vrndscalepd $2, %zmm2, %zmm1
vrndscalepd $2, (%rdi){1to4}, %ymm1
vrndscalepd $2, (%rdi){1to8}, %zmm1
vrndscaleph $2, %xmm2, %xmm1
vrndscaleph $2, %xmm2, %xmm1 {%k7}
vrndscaleph $2, %ymm2, %ymm1
vrndscaleph $2, %ymm2, %ymm1 {%k7}
vrndscaleph $2, %zmm2, %zmm1
vrndscaleph $2, (%rdi){1to16}, %ymm1 {%k7}
vrndscaleph $2, (%rdi){1to32}, %zmm1 {%k7}
vrndscaleph $2, (%rdi){1to8}, %xmm1
vrndscaleph $2, (%rdi){1to8}, %xmm1 {%k7}
vrndscaleph $2, {sae}, %zmm2, %zmm1 {%k7}
vroundpd $2, %ymm2, %ymm1
vroundpd $2, (%rdi), %ymm1
vrsqrt14pd %xmm2, %xmm1
vrsqrt14pd %ymm2, %ymm1
vrsqrt14pd %zmm2, %zmm1
vrsqrt14pd %zmm2, %zmm1 {%k7}
vrsqrt14pd (%rdi), %xmm1
vrsqrt14pd (%rdi), %ymm1
vrsqrt14pd (%rdi), %zmm1
vrsqrt28pd %zmm2, %zmm1
vrsqrtph %zmm2, %zmm1
vrsqrtph (%rdi){1to32}, %zmm1 {%k7}
vrsqrtps %ymm2, %ymm1
vrsqrtps (%rdi), %ymm1
vscalefph %xmm3, %xmm2, %xmm1
vscalefph %xmm3, %xmm2, %xmm1 {%k7}
vscalefph %ymm3, %ymm2, %ymm1
vscalefph %ymm3, %ymm2, %ymm1 {%k7}
vscalefph %zmm3, %zmm2, %zmm1
vscalefph (%rdi), %xmm2, %xmm1
vscalefph (%rdi), %ymm2, %ymm1
vscalefph (%rdi), %zmm2, %zmm1
vscalefph (%rdi){1to16}, %ymm2, %ymm1 {%k7}
vscalefph (%rdi){1to32}, %zmm2, %zmm1 {%k7}
vscalefph (%rdi){1to8}, %xmm2, %xmm1 {%k7}
vscalefph {rn-sae}, %zmm3, %zmm2, %zmm1 {%k7}
vscalefsd {rn-sae}, %xmm3, %xmm2, %xmm1
vscalefsh %xmm3, %xmm2, %xmm1
vscalefsh %xmm3, %xmm2, %xmm1 {%k7}
vscalefsh (%rdi), %xmm2, %xmm1
vscalefsh (%rdi), %xmm2, %xmm1 {%k7}
vscatterdps %zmm1, (%rdi,%zmm7) {%k7}
vsha512msg1 %xmm2, %ymm1
vsha512rnds2 %xmm3, %ymm2, %ymm1
vshuff32x4 $2, (%rdi){1to8}, %ymm2, %ymm1
vshufpd $2, (%rdi), %ymm2, %ymm1
vshufpd $2, (%rdi){1to4}, %ymm2, %ymm1
vsm3msg1 %xmm3, %xmm2, %xmm1
vsm3msg1 (%rdi), %xmm2, %xmm1
vsm3rnds2 $2, (%rdi), %xmm2, %xmm1
vsqrtbf16 %zmm2, %zmm1
vsqrtbf16 (%rdi), %xmm1
vsqrtbf16 (%rdi), %ymm1
vsqrtbf16 (%rdi), %zmm1
vsqrtpd %ymm2, %ymm1
vsqrtpd %zmm2, %zmm1
vsqrtpd (%rdi), %ymm1
vsqrtpd (%rdi), %zmm1
vsqrtpd (%rdi){1to2}, %xmm1 {%k7}
vsqrtpd (%rdi){1to4}, %ymm1 {%k7}
vsqrtpd (%rdi){1to8}, %zmm1
vsqrtpd (%rdi){1to8}, %zmm1 {%k7}
vsqrtpd {rn-sae}, %zmm2, %zmm1
vsqrtph %xmm2, %xmm1
vsqrtph %xmm2, %xmm1 {%k7}
vsqrtph %xmm2, %xmm1 {%k7} {z}
vsqrtph %ymm2, %ymm1
vsqrtph %ymm2, %ymm1 {%k7}
vsqrtph %zmm2, %zmm1
vsqrtph (%rdi), %xmm1
vsqrtph (%rdi), %ymm1
vsqrtph (%rdi), %zmm1
vsqrtph (%rdi){1to16}, %ymm1 {%k7}
vsqrtph (%rdi){1to32}, %zmm1 {%k7}
vsqrtph (%rdi){1to8}, %xmm1 {%k7}
vsqrtph {rn-sae}, %zmm2, %zmm1 {%k7}
vsqrtps %ymm2, %ymm1
vsqrtps %zmm2, %zmm1
vsqrtps (%rdi), %ymm1
vsqrtsd (%rdi), %xmm2, %xmm1 {%k7}
vsqrtsh %xmm3, %xmm2, %xmm1
vsqrtsh (%rdi), %xmm2, %xmm1
vtestpd %xmm2, %xmm1
vtestpd %ymm2, %ymm1
vtestpd (%rdi), %xmm1
vtestpd (%rdi), %ymm1
vtestps %ymm2, %ymm1
vunpckhpd (%rdi), %ymm2, %ymm1
vxorpd %xmm2, %xmm2, %xmm1
vxorpd %xmm3, %xmm2, %xmm1
vxorpd %ymm2, %ymm2, %ymm1
vxorpd %ymm3, %ymm2, %ymm1
vxorpd %zmm2, %zmm2, %zmm1
vxorpd %zmm3, %zmm2, %zmm1
vzeroall
vzeroupper
wait
wrmsr
wrpkru
xaddb %cl, (%rdi)
xaddl %ecx, (%rdi)
xaddl %edx, %ecx
xchgb %cl, (%rdi)
xchgb %dl, %cl
xchgl %ecx, %eax
xchgl %ecx, (%rdi)
xchgq %rcx, (%rdi)
xchgw %cx, %ax
xchgw %cx, (%rdi)
xgetbv
xlatb
xorl %ecx, %ecx
xorl %edx, %ecx
xorpd %xmm1, %xmm1
xorpd %xmm2, %xmm1
xorq %rcx, %rcx
xorq %rdx, %rcx
xrstor (%rdi)
xsave (%rdi)
xsave64 (%rdi)
xsavec (%rdi)
xsavec64 (%rdi)
xsaveopt (%rdi)
xsaveopt64 (%rdi)
xsaves (%rdi)
xsaves64 (%rdi)
xsetbv
xtest
{evex} adcl %ecx, (%rdi)
{evex} adcl (%rdi), %ecx
{evex} andnl %ebx, %edx, %ecx
{evex} andnl (%rdi), %edx, %ecx
{evex} kmovd %edx, %k1
{evex} kmovd %k1, (%rdi)
{evex} kmovd %k2, %ecx
{evex} kmovd (%rdi), %k1
{evex} movbel %ecx, (%rdi)
{evex} movbel (%rdi), %ecx
{evex} movbew %cx, (%rdi)
{evex} pdepl %ebx, %edx, %ecx
{evex} pdepl (%rdi), %edx, %ecx
{evex} rclb %cl, %cl
{evex} rcll %cl, %ecx
{evex} rcll %cl, (%rdi)
{evex} rcll %ecx
{evex} rcll (%rdi)
{evex} rcrl %cl, (%rdi)
{evex} roll %cl, (%rdi)
{evex} roll (%rdi)
{evex} rorxl $2, (%rdi), %ecx
{evex} sarxl %edx, (%rdi), %ecx
{evex} shldl %cl, %edx, %ecx
{evex} vandnpd %xmm2, %xmm2, %xmm1
{evex} vandnpd %xmm3, %xmm2, %xmm1
{evex} vandnpd %ymm2, %ymm2, %ymm1
{evex} vandnpd %ymm3, %ymm2, %ymm1
{evex} vbroadcastsd (%rdi), %ymm1
{evex} vbroadcastss %xmm2, %xmm1
{evex} vbroadcastss (%rdi), %xmm1
{evex} vcvtdq2pd %xmm2, %xmm1
{evex} vcvtdq2pd %xmm2, %ymm1
{evex} vcvtdq2pd (%rdi), %xmm1
{evex} vcvtdq2pd (%rdi), %ymm1
{evex} vcvtdq2ps %ymm2, %ymm1
{evex} vcvtpd2dq %xmm2, %xmm1
{evex} vcvtpd2dq %ymm2, %xmm1
{evex} vcvtpd2dqx (%rdi), %xmm1
{evex} vcvtpd2dqy (%rdi), %xmm1
{evex} vcvtph2ps (%rdi), %xmm1
{evex} vcvtph2ps (%rdi), %ymm1
{evex} vcvtps2pd (%rdi), %xmm1
{evex} vcvtps2ph $2, %xmm1, (%rdi)
{evex} vcvtps2ph $2, %ymm1, (%rdi)
{evex} vcvtsd2si %xmm2, %rcx
{evex} vcvtsd2si (%rdi), %ecx
{evex} vcvtsd2si (%rdi), %rcx
{evex} vcvtsi2sd %ebx, %xmm2, %xmm1
{evex} vcvtsi2ss %rbx, %xmm2, %xmm1
{evex} vcvtsi2ssq (%rdi), %xmm2, %xmm1
{evex} vcvtss2si %xmm2, %ecx
{evex} vcvtss2si %xmm2, %rcx
{evex} vcvtss2si (%rdi), %rcx
{evex} vdivsd (%rdi), %xmm2, %xmm1
{evex} vextractps $2, %xmm1, (%rdi)
{evex} vextractps $2, %xmm2, %ecx
{evex} vgf2p8mulb %xmm3, %xmm2, %xmm1
{evex} vgf2p8mulb %ymm3, %ymm2, %ymm1
{evex} vgf2p8mulb (%rdi), %xmm2, %xmm1
{evex} vgf2p8mulb (%rdi), %ymm2, %ymm1
{evex} vmaxpd %ymm3, %ymm2, %ymm1
{evex} vmovapd %xmm2, %xmm1
{evex} vmovapd %ymm2, %ymm1
{evex} vmovapd (%rdi), %xmm1
{evex} vmovapd (%rdi), %ymm1
{evex} vmovd (%rdi), %xmm1
{evex} vmovddup %xmm2, %xmm1
{evex} vmovddup %ymm2, %ymm1
{evex} vmovddup (%rdi), %xmm1
{evex} vmovddup (%rdi), %ymm1
{evex} vmovhpd (%rdi), %xmm2, %xmm1
{evex} vmovlpd (%rdi), %xmm2, %xmm1
{evex} vmovntdq %xmm1, (%rdi)
{evex} vmovntdq %ymm1, (%rdi)
{evex} vmovntpd %xmm1, (%rdi)
{evex} vmovntpd %ymm1, (%rdi)
{evex} vmovntps %xmm1, (%rdi)
{evex} vmovntps %ymm1, (%rdi)
{evex} vmovsd %xmm3, %xmm2, %xmm1
{evex} vmovsd (%rdi), %xmm1
{evex} vmovshdup %xmm2, %xmm1
{evex} vmovshdup %ymm2, %ymm1
{evex} vpabsd %xmm2, %xmm1
{evex} vpackssdw %xmm3, %xmm2, %xmm1
{evex} vpackssdw %ymm3, %ymm2, %ymm1
{evex} vpackssdw (%rdi), %xmm2, %xmm1
{evex} vpackssdw (%rdi), %ymm2, %ymm1
{evex} vpaddd %xmm3, %xmm2, %xmm1
{evex} vpaddd %ymm3, %ymm2, %ymm1
{evex} vpaddd (%rdi), %xmm2, %xmm1
{evex} vpaddd (%rdi), %ymm2, %ymm1
{evex} vpalignr $2, %xmm3, %xmm2, %xmm1
{evex} vpalignr $2, %ymm3, %ymm2, %ymm1
{evex} vpalignr $2, (%rdi), %xmm2, %xmm1
{evex} vpalignr $2, (%rdi), %ymm2, %ymm1
{evex} vpbroadcastb (%rdi), %xmm1
{evex} vpbroadcastb (%rdi), %ymm1
{evex} vpclmulqdq $2, (%rdi), %ymm2, %ymm1
{evex} vpermd %ymm3, %ymm2, %ymm1
{evex} vpermd (%rdi), %ymm2, %ymm1
{evex} vpermilpd %xmm3, %xmm2, %xmm1
{evex} vpextrd $2, %xmm1, (%rdi)
{evex} vpinsrd $2, %ebx, %xmm2, %xmm1
{evex} vpmovsxbd (%rdi), %xmm1
{evex} vpshufb %xmm3, %xmm2, %xmm1
{evex} vpslld $2, %xmm2, %xmm1
{evex} vpslld $2, %ymm2, %ymm1
{evex} vpsubd %xmm2, %xmm2, %xmm1
{evex} vpsubd %xmm3, %xmm2, %xmm1
{evex} vpsubd %ymm2, %ymm2, %ymm1
{evex} vpsubd %ymm3, %ymm2, %ymm1
{evex} vsqrtpd (%rdi), %xmm1
{evex} vsqrtpd (%rdi), %ymm1
{evex} vsqrtsd (%rdi), %xmm2, %xmm1
{evex} vunpckhpd (%rdi), %ymm2, %ymm1
{evex} vxorpd %xmm2, %xmm2, %xmm1
{evex} vxorpd %xmm3, %xmm2, %xmm1
{evex} vxorpd %ymm2, %ymm2, %ymm1
{evex} vxorpd %ymm3, %ymm2, %ymm1
{vex} vpdpbusds %xmm3, %xmm2, %xmm1
{vex} vpdpbusds %ymm3, %ymm2, %ymm1
{vex} vpdpbusds (%rdi), %xmm2, %xmm1
{vex} vpdpbusds (%rdi), %ymm2, %ymm1
