#include "vectors.h"

#include "control.h"

#include <cpuid.h>

enum { SAVED_BY_FXSAVE = 1, SAVED_BY_XSAVE };

static bool has_xsave(void) {
  if (!scc_control.vector_state) { // cpuid is slow in a virtual machine.
    unsigned a, b, c, d;
    __cpuid(1, a, b, c, d);
    scc_control.vector_state = c & bit_OSXSAVE ? SAVED_BY_XSAVE : SAVED_BY_FXSAVE;
  }
  return scc_control.vector_state == SAVED_BY_XSAVE;
}

void scc_with_vectors_saved(void (*function)(void *), void *argument) {
  enum { X87_TO_AVX512 = 0xe7, HEADER = 512, HEADER_END = 576, AREA_SIZE = 2688 };
  _Alignas(64) volatile char area[AREA_SIZE];
  for (size_t i = HEADER; i < HEADER_END; i++)
    area[i] = 0;
  bool extended = has_xsave();
  if (extended)
    __asm__ volatile("xsave64 %0" : "+m"(area) : "a"(X87_TO_AVX512), "d"(0));
  else
    __asm__ volatile("fxsave64 %0" : "+m"(area));
  function(argument);
  if (extended)
    __asm__ volatile("xrstor64 %0" : : "m"(area), "a"(X87_TO_AVX512), "d"(0));
  else
    __asm__ volatile("fxrstor64 %0" : : "m"(area));
}
