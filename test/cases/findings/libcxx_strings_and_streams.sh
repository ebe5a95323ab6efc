#!/bin/sh
# The members of std::string and the streams that libc++ ships compiled are checked at the call site.
set -eu
cat > main.cpp <<'END'
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string>
int main(int, char **argv) {
  char *volatile small = static_cast<char *>(std::calloc(8, 1));
  char *volatile freed = strdup("some text");
  std::free(freed);
  std::string text;
  std::istringstream input(std::string(100, 'x'));
  if (argv[1][0] == 'a') text.append(small, 40);
  if (argv[1][0] == 'u') text += freed;
  if (argv[1][0] == 'r') input.read(small, 50);
  std::_Exit(0);
}
END
$CXX -g -O0 -fsanitize=address main.cpp -stdlib=libc++ -o main
missed=
for bug in append_past_end use_after_free read_past_end; do
  ./main $bug > log 2>&1 || true
  grep -q 'Sanitizer: heap-' log || missed="$missed $bug"
done
[ -z "$missed" ] || { echo "missed:$missed"; exit 1; }

# REQUIRES: debian
