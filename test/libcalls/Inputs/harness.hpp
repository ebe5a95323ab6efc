// What the examples in CxxTable.def may use, besides runner.h.
#include "runner.h"

static volatile long sink;

static const void *volatile Kept;

// Stops the optimiser from dropping an object that is only made.
template <typename T> static void keep(const T &Object) {
  Kept = &Object;
  asm volatile("" : : : "memory");
}

struct Base {
  virtual ~Base() = default;
};
struct Derived : Base {};

// Each function here gives one more piece of memory, which the runner spoils in its turn.

[[gnu::noinline]] static Base *polymorphic() {
  Base *volatile Object = new Derived;
  if (is_spoiled())
    delete Object;
  return Object;
}

template <typename Container> [[gnu::noinline]] static auto node(Container &Nodes) {
  const auto First = Nodes.begin();
  if (is_spoiled())
    Nodes.erase(First);
  return First;
}

template <typename C> struct Surroundings {
  using String = std::basic_string<C>;
  using View = std::basic_string_view<C>;

  [[gnu::noinline]] static C *chars(size_t Count) {
    return static_cast<C *>(block(String(Count, 'a').data(), Count * sizeof(C)));
  }
  [[gnu::noinline]] static const C *terminated() {
    return static_cast<C *>(block(String(7, 'a').data(), 8 * sizeof(C)));
  }

  [[gnu::noinline]] Surroundings() : in(String(7, 'a') + C(' ') + text) {}
  [[gnu::noinline]] ~Surroundings() = default;

  String text = String(100, 'x');
  std::basic_istringstream<C> in;
  std::basic_ostringstream<C> out;
  std::map<int, int> map{{1, 1}, {2, 2}};
  std::list<int> list{1, 2};
};

#define EXAMPLE(Character, ...)                                                                    \
  using C = Character;                                                                             \
  struct : Surroundings<C> {                                                                       \
    void run() { __VA_ARGS__; }                                                                    \
  } Example;                                                                                       \
  Example.run()

// For a function that libc++ does not have.
#ifdef __GLIBCXX__
#define IN_LIBSTDCXX(...) __VA_ARGS__
#else
#define IN_LIBSTDCXX(...)
#endif
