// A constructor of the C++ library's writes only its own object, so a single byte elsewhere is still certain.
// What it has from the program's own operator new is written, whatever the bytes are.
// RUN: for level in -O0 -O2; do %scc-cxx -w $level -fscc-uninitialized %s -o %t && \
// RUN:   %every-bug %s %t || exit 1; done
#include <cstdlib>
#include <sstream>
#include <stdexcept>

static volatile int Sink;
static void *volatile Kept;

void *operator new(size_t Size) { return malloc(Size); }
void operator delete(void *Block) noexcept { free(Block); }
void operator delete(void *Block, size_t) noexcept { free(Block); }

__attribute__((noinline)) static void note() { Sink = Sink + 1; }

__attribute__((noinline)) static void outlastsLibraryCalls(bool IsFaulty) {
  Kept = malloc(2);
  if (!IsFaulty)
    *static_cast<char *>(Kept) = 0;
  {
    const std::ostringstream Stream;
    const std::string Text = "a" + std::string("b");
    Sink = static_cast<int>(Text.size());
  }
  if (*static_cast<char *>(Kept)) // BUG use-of-uninitialized-value
    note();
}

int main(int Count, char **Words) {
  outlastsLibraryCalls(atoi(Words[Count - 1]));
  for (int Round = 0; Round < 20000; ++Round) {
    const char Text[] = {static_cast<char>(1 + (Round % 255)), 0};
    const std::runtime_error Error(Text);
    if (Error.what()[0] == 'x')
      note();
  }
}
