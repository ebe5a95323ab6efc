#!/bin/sh
# An engine that is linked as an archive, as with $LIB_FUZZING_ENGINE, hears what memcmp compared.
set -eu
cat > target.cpp <<'END'
#include <cstdint>
#include <cstdlib>
#include <cstring>
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  if (size >= 16 && !std::memcmp(data, "MAGIC-HEADER-XYZ", 16))
    std::abort();
  return 0;
}
END
engine=$(${PLAIN_CC:-clang-22} -print-file-name=libclang_rt.fuzzer-x86_64.a)
$CXX -g -O1 -fsanitize=address,fuzzer-no-link target.cpp "$engine" -o target
./target -seed=1 -runs=1000000 > log 2>&1 || true
grep -q 'deadly signal' log || { echo "magic string not found: $(tail -1 log)"; exit 1; }
