// The one thing that new.c needs and C cannot say. It is linked only with new.c, and so only into
// programs that have a C++ library.
extern "C" {
#include "operators.h"
}

void *scc_call_or_null(void *operator_new, size_t size, size_t align) {
  try {
    return reinterpret_cast<void *(*)(size_t, size_t)>(operator_new)(size, align);
  } catch (...) {
    return nullptr;
  }
}
