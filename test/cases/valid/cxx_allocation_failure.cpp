// operator new calls the new handler and throws, and its nothrow forms catch what the handler throws.
#include <cstddef>
#include <new>
static volatile std::size_t enormous = std::size_t{1} << 60;
static void *volatile block;
static int calls;
static void give_up() {
  calls++;
  throw std::bad_alloc();
}
int main() {
  try {
    block = ::operator new(enormous);
    return 1;
  } catch (const std::bad_alloc &) {
    std::set_new_handler(give_up);
  }
  block = ::operator new[](enormous, std::align_val_t(64), std::nothrow);
  return block != nullptr || calls != 1;
}
