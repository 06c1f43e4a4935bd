; RUN: tool %s
; RNU: tool -O1 %s
; RUN tool -O2 %s
; Run: tool -O3 %s
; REQUIRE: has-widgets
; XFAILS: *
; UNSUPPORTED : system-windows
; REQUIRES: has-wigdets, assert && x86-registered-target
; XFAIL: system_darwin || unheard-of
