// A word of flags that is only ever ORed into must be reported when a bit that nobody set decides a branch.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: state & 4 -> state & 1
#include <cstdio>
struct Widget {
  __attribute__((noinline)) Widget() {}
  __attribute__((noinline)) void enable(unsigned bit) { state |= bit; }
  unsigned state;
};
int main(int argc, char **) {
  Widget widget;
  widget.enable(argc);
  if (widget.state & 4) // BUG
    std::puts("hidden");
}
