// A string header finds its bytes at `this + offset`, as Qt 5 does. For borrowed bytes the stored
// offset leads to another heap block, which is no jump.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>

struct Header {
  int size;
  std::ptrdiff_t offset;
  char *bytes() { return reinterpret_cast<char *>(this) + offset; }
};

[[gnu::noinline]] Header *owning(const char *text, int size) {
  auto *h = static_cast<Header *>(std::malloc(sizeof(Header) + size));
  *h = {size, sizeof(Header)};
  std::memcpy(h->bytes(), text, size);
  return h;
}

[[gnu::noinline]] Header *borrowing(const char *text, int size) {
  auto *h = static_cast<Header *>(std::malloc(sizeof(Header)));
  *h = {size, text - reinterpret_cast<char *>(h)};
  return h;
}

[[gnu::noinline]] int count(Header *h, char wanted) {
  int n = 0;
  for (int i = 0; i < h->size; i++)
    n += h->bytes()[i] == wanted;
  return n;
}

int main() {
  char *text = strdup("one,two,three,four");
  Header *a = owning(text, 18), *b = borrowing(text, 18);
  bool right = count(a, ',') == 3 && count(b, ',') == 3;
  std::free(a), std::free(b), std::free(text);
  return !right;
}
