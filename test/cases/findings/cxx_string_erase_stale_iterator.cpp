// expect: heap-use-after-free
// twin: text.reserve(999); -> ;
// erase() with an iterator from before the string grew.
#include <string>
volatile char first;
int main() {
  std::string text(40, 'x');
  auto position = text.begin();
  text.reserve(999);
  text.erase(position); // BUG
  first = text[0];
}
// This needs a libstdc++ that keeps erase() in the library. reports/stale-iterator.cpp has the rest.
// REQUIRES: debian
