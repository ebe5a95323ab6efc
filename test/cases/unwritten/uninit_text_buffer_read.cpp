// A character array that nobody wrote must be reported when it is read as a string.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: label[sizeof label - 1] = 0 -> label[0] = 0
#include <string>
struct Device {
  __attribute__((noinline)) Device() { label[sizeof label - 1] = 0; }
  char label[32];
};
int main() {
  Device device;
  const std::string shown(device.label); // BUG
  return shown.size() > 100;
}
