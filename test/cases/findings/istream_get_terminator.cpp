// expect: heap-buffer-overflow
// twin: char[8] -> char[9]
// get() stores gcount() characters and then a terminator.
#include <sstream>

int main() {
  std::istringstream in("abcdefghijkl");
  char *word = new char[8];
  in.get(word, 9); // BUG
  return word[0] != 'a';
}
