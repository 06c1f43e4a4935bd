; RUN: tool %s | FileCheck %s -DGIVEN=1
; CHECK: [[SUM:%\w+]] = add i{{\d+}} [[GIVEN]]
; CHECK: ret{{[\s]}}[[SUN]], [[#COUNT+1]]
; CHECK: C:\dir {{C:\\dir}}
