// expect: heap-buffer-overflow
// twin: char[8] -> char[41]
// `stream >> char*`, C++'s gets(), writes 41 bytes into 8.
#include <sstream>
#include <string>
char *volatile word;
int main() {
  std::istringstream input(std::string(40, 'x'));
  word = new char[8];
  char *target = word;
  input >> target; // BUG
}
