#!/bin/sh
# With no flag, v[i] between size() and capacity() must stop the program, with either standard library.
# REQUIRES: debian
set -eu
cat > main.cpp <<'END'
#include <vector>
int main(int argc, char **) {
  std::vector<int> scores;
  scores.reserve(8);
  scores.push_back(1);
  volatile int seen = scores[2 + argc];
  (void)seen;
}
END
missed=
for library in -stdlib=libc++ -stdlib=libstdc++; do
  $CXX -g -O1 $library main.cpp -o main
  ./main 2>&1 | grep -q 'container-overflow.*main.cpp:6' || missed="$missed $library"
done
[ -z "$missed" ] || { echo "missed:$missed"; exit 1; }
