// C++ from a release: new and delete, exceptions, libstdc++'s strings, and a local off the stack.
#include <stdexcept>
#include <string>
#include <vector>

static int *volatile remembered;

[[gnu::noinline]] static void remember() {
  int local = 0;
  remembered = &local;
}

int main(int argc, char **argv) {
  const std::string fault = argc > 1 ? argv[1] : "";
  std::vector<int> numbers(10);
  try {
    throw std::runtime_error(fault + " is the fault to make");
  } catch (const std::exception &) {
    remember();
  }
  if (fault == "returned")
    return *remembered; // BUG
  return numbers[fault == "vector" ? 10 : 9];
}
