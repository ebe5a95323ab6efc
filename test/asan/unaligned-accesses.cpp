// The unaligned loads and stores are checked like any other access, and an exempt function's by the runtime.
// RUN: for level in -O0 -O2; do %scc-cxx -w $level -fsanitize=address %s -o %t && %every-bug %s %t || exit 1; done
#include <sanitizer/common_interface_defs.h>

#include <cassert>
#include <cstdlib>
#include <string>

static volatile uint64_t Sink;

__attribute__((noinline, no_sanitize("address"))) static void loadExempt(const char *Bytes) {
  Sink = __sanitizer_unaligned_load32(Bytes); // BUG heap-buffer-overflow
}

// The optimiser knows all about these blocks, and would do without them.
__attribute__((noinline)) static void useShortLivedBlocks(int Over) {
  char *Block = static_cast<char *>(calloc(11, 1));
  Sink = __sanitizer_unaligned_load32(Block + 7 + Over); // BUG heap-buffer-overflow
  free(Block);
  Block = static_cast<char *>(malloc(11));
  __sanitizer_unaligned_store32(Block + 7 + Over, 1); // BUG heap-buffer-overflow
  free(Block);
}

int main(int, char **Arguments) {
  const std::string Excess = Arguments[1]; // Its destructor makes invokes of the calls.
  const int Over = atoi(Excess.c_str());
  char *volatile Block = static_cast<char *>(calloc(11, 1));
  __sanitizer_unaligned_store64(Block + 1, 0x0807060504030201);
  assert(__sanitizer_unaligned_load16(Block + 3) == 0x0403);
  Sink = __sanitizer_unaligned_load16(Block + 9 + Over); // BUG heap-buffer-overflow
  Sink = __sanitizer_unaligned_load32(Block + 7 + Over); // BUG heap-buffer-overflow
  Sink = __sanitizer_unaligned_load64(Block + 3 + Over); // BUG heap-buffer-overflow
  __sanitizer_unaligned_store16(Block + 9 + Over, 1);    // BUG heap-buffer-overflow
  __sanitizer_unaligned_store32(Block + 7 + Over, 1);    // BUG heap-buffer-overflow
  __sanitizer_unaligned_store64(Block + 3 + Over, 1);    // BUG heap-buffer-overflow
  loadExempt(Block + 7 + Over);
  useShortLivedBlocks(Over);
  free(Block);
}
