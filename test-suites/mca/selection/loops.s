# RUN: backlit-analyzer mca --model imported -mcpu=haswell --loops %s | FileCheck %s --check-prefix=LOOPS
# RUN: backlit-analyzer mca --model imported -mcpu=haswell --loop .Linner %s | FileCheck %s --check-prefix=LOOP
# RUN: backlit-analyzer mca --model imported -mcpu=haswell --function scale %s | FileCheck %s --check-prefix=FUNCTION
# RUN: backlit-analyzer mca -mcpu=haswell %s 2>&1 >/dev/null | FileCheck %s --check-prefix=WHOLE

# A function or a loop of a compiler's output can be analyzed without editing the file.

        .type sum, @function
sum:
        pxor %xmm0, %xmm0
.Louter:
        movq %rdi, %rcx
.Linner:
        addsd (%rcx), %xmm0
        subq $8, %rcx
        jne .Linner
        decq %rsi
        jne .Louter
        retq

        .type scale, @function
scale:
.Lnext:
        imulq $3, %rdi, %rax
        imulq $5, %rdi, %rdx
        decq %rsi
        jne .Lnext
        retq

# LOOPS:      Function Loop    Line       Instructions Cycles/iteration Bottleneck
# LOOPS-NEXT: sum      .Linner {{[0-9]+}} 3            3.00             register dependencies: %xmm0
# LOOPS-NEXT: scale    .Lnext  {{[0-9]+}} 4            2.00             resources: HWPort1
# LOOPS-NOT:  {{.}}

# LOOP:      [0] Code Region - .Linner
# LOOP:      Instructions: 300

# FUNCTION:  [0] Code Region - scale
# FUNCTION:  Instructions: 500

# WHOLE:     note: the input spans 2 functions, from 'sum' to 'scale'
