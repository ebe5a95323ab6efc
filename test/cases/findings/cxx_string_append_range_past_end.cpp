// expect: heap-buffer-overflow
// twin: = 30 -> = 8
// libstdc++ ships the overloads that take iterators compiled.
#include <string>
volatile int claimed_length = 30;
volatile char first;
int main() {
  char *packet = new char[8]();
  std::string body;
  body.append(packet, packet + claimed_length); // BUG
  first = body[0];
}
