// A count that the constructor forgot must be reported when fetch_sub's result decides a branch, as load's is.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized -std=c++17
// twin: width(width) -> width(width), users(1)
#include <atomic>

struct Texture {
  explicit Texture(int width) : width(width) {}
  int width;
  std::atomic<int> users; // Before C++20 this starts unwritten.
};

__attribute__((noinline)) static Texture *load_texture() { return new Texture(64); }

__attribute__((noinline)) static void release(Texture *texture) {
  if (texture->users.fetch_sub(1) == 1) // BUG
    delete texture;
}

int main() { release(load_texture()); }
