#!/bin/sh
# An unchecked library may grow a vector within its capacity. ASan's annotations give a false alarm here.
set -eu
echo '#include <vector>
void add(std::vector<int> &all) { all.push_back(7); }' > add.cpp
echo '#include <vector>
void add(std::vector<int> &);
int main() { std::vector<int> all; all.reserve(8); all.push_back(1); add(all); return all[1] != 7 || all.back() != 7; }' > main.cpp
${PLAIN_CXX:-clang++-22} -O2 -c add.cpp
for level in -O0 -O2; do
  $CXX $level main.cpp add.o -o main
  ./main
done
