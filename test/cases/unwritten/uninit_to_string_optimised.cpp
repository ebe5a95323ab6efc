// An unwritten int that is turned into text must be reported at every level of optimisation.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: session.expiry -> session.user
#include <cstdio>
#include <string>
struct Session {
  __attribute__((noinline)) Session() : user(1) {}
  int user;
  int expiry;
};
int main() {
  Session session;
  std::puts(std::to_string(session.expiry).c_str()); // BUG
}
