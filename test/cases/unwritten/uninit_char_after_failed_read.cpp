// A char that a failed extraction left unwritten must be reported, as an int is.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: char answer; -> char answer = 0;
#include <cstdio>
#include <iostream>
int main() {
  char answer;
  std::cin >> answer;
  if (answer == 'y') // BUG
    std::puts("erasing");
}
