// RUN: tool %s
int main(void) {} // CHECK: main
// CHECK-NEXT: ret
