// RUN: %scc-cxx -g -pthread %s -o %t && %t && %reports %t over | FileCheck %s --strict-whitespace
// RUN: %scc-cxx -g -O2 -pthread %s -o %t.fast && %reports %t.fast over | FileCheck %s --check-prefix=INLINED
#include <cstdint>
#include <thread>

enum Mode { Quiet, Loud };
static volatile long Index;

namespace shop {
static void fill(volatile int *Cells, long At, double Weight, bool Force, Mode How) {
  Cells[At] = static_cast<int>(Weight) + Force + How; // BUG
}
} // namespace shop

int main(int Count, char ** /*Arguments*/) {
  int *Prices = new int[10], *Stock = new int[10];
  Index =
      (reinterpret_cast<intptr_t>(Stock) - reinterpret_cast<intptr_t>(Prices)) / 4 * (Count - 1);
  std::thread([=] { shop::fill(Prices, Index, 1.5, true, Loud); }).join();
}

// CHECK:      =={{[0-9]+}}==ERROR: SccSanitizer: heap-buffer-overflow on address 0x
// CHECK-NEXT: WRITE of size 4 at 0x{{.*}} thread T1
// CHECK-NEXT: #0 0x{{.*}} in shop::fill(int volatile*, long, double, bool, Mode) {{.*}}rich.cpp:[[LINE:[0-9]+]]:13
// CHECK-NEXT: Cells=0x{{.*}}, At=16, Weight=1.5, Force=true, How=Loud
// CHECK:      [[LINE]] |   Cells[At] = static_cast
// CHECK-NEXT:  |             ^
// CHECK-NEXT: The pointer came from a 40-byte heap block; the access is 24 bytes past its end, inside another live block.
// CHECK-NEXT: [===== object: 40 bytes =====]......[--- neighbour: 40 bytes ----]
// CHECK-NEXT:                                      ^^ offset 64
// CHECK-NEXT: allocated by thread T0 at:
// CHECK-NEXT: #0 0x{{.*}} in main
// CHECK:      detect_jumps=0
// CHECK-NEXT: CWE-787
// CHECK-NEXT: SUMMARY: SccSanitizer: heap-buffer-overflow {{.*}}rich.cpp:[[LINE]]:13 in shop::fill

// INLINED: #0 [[ADDRESS:0x[0-9a-f]+]] in shop::fill
// INLINED: Weight=1.5, Force=true, How=Loud
// INLINED: #1 [[ADDRESS]] in main::$_0::operator()
