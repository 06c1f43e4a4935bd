; RUN: tool --mode=wide-x86 %s | FileCheck %s --check-prefixes=CHECK,WIDE-X86
; CHECK-LABEL: @sum(
; CHECK-NEXT add i32 %a, %b
; CHECK : mul i32
; CHECK-NETX: sub i32
; CHECK_SAME: nsw
; CHECK NEXT: shl i32
; CHECK-COUNT: lshr i32
; CHECK{literal}: [[a]]
; CHEKC: or i32
; check-next: xor i32
; WIDE_X86: and i32
; WIDE-X86: ret i32
; CHECK call void @last()
; wide-x86-NEXT: }
