#!/bin/sh
# The checks of new and delete stay on when the C++ library is linked as an archive.
set -eu
cat > main.cpp <<'END'
int *volatile numbers;
int main() {
  numbers = new int[4];
  delete numbers;
}
END
$CXX -g -w -c main.cpp
for runtime in -static-libstdc++ -Wl,-Bstatic,-lstdc++,-Bdynamic; do
  $CXX main.o "$runtime" -o main
  ./main > log 2>&1 || true
  grep -q alloc-dealloc-mismatch log || { echo "new[] with delete missed when linked with $runtime"; exit 1; }
done
