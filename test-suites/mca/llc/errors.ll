; REQUIRES: llc
; RUN: not llc -mtriple=x86_64 -print-schedule < %s 2>&1 | FileCheck %s --check-prefix=INPUT
; RUN: not llc -mtriple=x86_64 -print-schedule -filetype=obj < %s 2>&1 | FileCheck %s --check-prefix=OBJECT

; llc's own messages and exit status come through.

; INPUT: error: use of undefined value '%missing'
; OBJECT: error: -print-schedule needs -filetype=asm

define i32 @broken() {
  ret i32 %missing
}
