// RUN: cc -E -C %s | FileCheck %s
// RUN: not cc -fsyntax-only %s 2>&1 | FileCheck %s --check-prefix=ERROR
// CHECK: {{^}}int anchored;
// CHECK: int loose;
int loose = ; // ERROR: error: expected expression
