#!/bin/sh
# Libraries already exempt their deliberate reads of unwritten memory, but only under
# __has_feature(memory_sanitizer). Some way of asking for the check must honour that. GoogleTest's printer of raw
# bytes has this shape, and runs for every TEST_P whose parameter is a struct with padding.
set -eu
cat > main.cpp <<'END'
#include <cstdio>
#if __has_feature(memory_sanitizer)
#define READS_PADDING __attribute__((no_sanitize("memory")))
#else
#define READS_PADDING
#endif
struct Sample { char grade; long score; };
READS_PADDING __attribute__((noinline)) void dump(const void *object, unsigned size) {
  for (unsigned i = 0; i < size; i++) std::printf("%02x", static_cast<const unsigned char *>(object)[i]);
}
int main(int argc, char **) {
  Sample sample{'a', argc};
  dump(&sample, sizeof sample);
}
END
$CXX -g -fsanitize=memory main.cpp -o main 2> /dev/null || $CXX -g -fscc-uninitialized main.cpp -o main
./main > log 2>&1 || { echo "false alarm: $(grep -m1 Sanitizer log)"; exit 1; }
