; LLVM 13 pays for reaching the upper lane once for each of its four elements, and LLVM 22 just once.

; RUN: backlit-analyzer cost -cost-model -analyze -mtriple=x86_64 -mattr=+avx --model %S/../../models/llvm-13 %s | FileCheck %s -DCOST=18
; RUN: backlit-analyzer cost -cost-model -analyze -mtriple=x86_64 -mattr=+avx --model imported %s | FileCheck %s -DCOST=15

; CHECK: cost of [[COST]] for instruction: %sum

define float @sum(float %start, <8 x float> %v) {
  %sum = call float @llvm.vector.reduce.fadd(float %start, <8 x float> %v)
  ret float %sum
}
