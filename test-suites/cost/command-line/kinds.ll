; Each kind of cost, and the stream that each spelling of the command prints to.

; DEFINE: %{cost} = backlit-analyzer cost -mtriple=x86_64 -mcpu=haswell --model imported %s
; RUN: %{cost} | FileCheck %s -DCOST=14
; RUN: %{cost} -cost-kind=latency | FileCheck %s -DCOST=21
; RUN: %{cost} -cost-kind=code-size | FileCheck %s -DCOST=1
; RUN: %{cost} -cost-kind=size-latency | FileCheck %s -DCOST=3
; RUN: %{cost} -cost-model -analyze | FileCheck %s -DCOST=14
; RUN: %{cost} -passes='print<cost-model>' -disable-output 2> %t | count 0
; RUN: FileCheck %s -DCOST=14 < %t

; CHECK:      Printing analysis 'Cost Model Analysis' for function 'divide':
; CHECK-NEXT: Cost Model: Found an estimated cost of [[COST]] for instruction: %quotient

define void @divide(<8 x float> %a) {
  %quotient = fdiv <8 x float> %a, %a
  ret void
}
