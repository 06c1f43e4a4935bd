; REQUIRES: llc
; DEFINE: %{llc} = env BACKLIT_MODEL=imported llc
; RUN: %{llc} -mtriple=x86_64 -mcpu=haswell -print-schedule < %s | FileCheck %s --check-prefix=HASWELL
; RUN: %{llc} -mtriple=x86_64 -mcpu=btver2 -print-schedule -x86-asm-syntax=intel %s -o %t.s
; RUN: FileCheck %s --check-prefix=JAGUAR < %t.s
; RUN: %{llc} -mtriple=x86_64 -mcpu=haswell -print-schedule=false < %s | FileCheck %s --check-prefix=PLAIN

; The builtin runs the llc on PATH and adds the comments that llc itself no longer can.

define float @product(float %x, float %y) {
; HASWELL: vmulss %xmm1, %xmm0, %xmm0 # sched: [5:0.50]
; JAGUAR:  vmulss xmm0, xmm0, xmm1 # sched: [2:1.00]
; PLAIN:   vmulss %xmm1, %xmm0, %xmm0{{$}}
  %product = fmul float %x, %y
  ret float %product
}
