// A view of one token does not reach into the rest of the line.
// expect: container-overflow
// twin: 4 + argc -> 2 + argc
#include <string>
#include <string_view>
int main(int argc, char **) {
  std::string line = "name=a value that is long enough for the heap";
  std::string_view key(line.data(), 4);
  volatile char next = key[4 + argc]; // BUG
  return next == '?';
}
