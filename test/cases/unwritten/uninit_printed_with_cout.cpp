// A member that no constructor set must be reported when it is printed with a stream, as it is with printf.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: invoice.total -> invoice.number
#include <iostream>
struct Invoice {
  __attribute__((noinline)) Invoice() : number(7) {}
  int number;
  int total;
};
int main() {
  Invoice invoice;
  std::cout << invoice.total << '\n'; // BUG
}
