// A member left unset in a small result that is returned by value must be reported when it decides a branch.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: tries > 5 -> tries > 0
#include <cstdio>
struct Outcome {
  int code;
  bool retry;
};
__attribute__((noinline)) Outcome attempt(int tries) {
  Outcome outcome;
  outcome.code = tries;
  if (tries > 5)
    outcome.retry = false;
  return outcome;
}
int main(int argc, char **) {
  if (attempt(argc).retry) // BUG
    std::puts("again");
}
