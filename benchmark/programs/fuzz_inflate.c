// A libFuzzer target that compresses its input with zlib and expands both that and the input.
#include <stdint.h>
#include <zlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static Bytef packed[8192], expanded[8192];
  uLongf packed_size = sizeof packed, expanded_size = sizeof expanded;
  compress2(packed, &packed_size, data, size, 1);
  uncompress(expanded, &expanded_size, packed, packed_size);
  expanded_size = sizeof expanded;
  uncompress(expanded, &expanded_size, data, size);
  return 0;
}
