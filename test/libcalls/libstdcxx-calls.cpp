// Freed or overrun memory goes to code that libstdc++ ships compiled.
// RUN: %scc-cxx -w -O0 %s -o %t && %every-bug %s %t
// RUN: %scc-cxx -w -O2 %s -o %t && %every-bug %s %t
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <sstream>
#include <string>

static int Over;
static char *volatile Kept;
static volatile long Sink;

static char *text() {
  Kept = strdup("a text too long for a small string");
  if (Over)
    free(Kept);
  return Kept;
}

int main(int, char **Arguments) {
  Over = atoi(Arguments[1]);
  std::string Text(100, 'x');
  std::istringstream In("123456789");
  Text.append(text(), 20);     // BUG heap-use-after-free
  Text.insert(0, text(), 20);  // BUG heap-use-after-free
  Sink = Text.compare(text()); // BUG heap-use-after-free
  std::cout.write(text(), 20); // BUG heap-use-after-free
  Kept = static_cast<char *>(malloc(8 - Over));
  In.read(Kept, 8); // BUG heap-buffer-overflow
}

// REQUIRES: debian
