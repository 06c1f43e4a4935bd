; RUN: tool -O0 %s | FileCheck %s --check-prefix=SLOW
; SLOW: call void @f()
; FAST-NOT: call
; FAST: ret void
; CHECK: define
