; REQUIRES: llc
; DEFINE: %{llc} = env BACKLIT_MODEL=imported llc
; RUN: %{llc} -mcpu=haswell -print-schedule < %s | FileCheck %s

; The mode need not be on the command line.

target triple = "i686-unknown-linux-gnu"

define i32 @square(i32 %x) {
; CHECK: imull %eax, %eax # sched: [3:1.00]
; CHECK: retl # sched:
  %square = mul i32 %x, %x
  ret i32 %square
}
