// expect: heap-use-after-free
// twin: std::string_view(setting()) -> std::string_view(*new std::string(setting()))
// Builds a std::string from a view of a temporary that has been destroyed.
#include <cstdio>
#include <string>
#include <string_view>

[[gnu::noinline]] std::string setting() { return "colour=a rather long shade of green"; }

int main() {
  std::string_view value = std::string_view(setting()).substr(7);
  std::string kept(value); // BUG
  std::printf("%d\n", kept[0]);
  return 0;
}
