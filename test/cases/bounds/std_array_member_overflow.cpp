// With -fscc-fields a std::array member must be held to its bounds, as the same member written as int[4] is.
// expect: intra-object-overflow
// twin: 3 + argc] = 1 -> 2 + argc] = account->is_admin = 1
// flags: -fscc-fields
#include <array>
struct Account {
  std::array<int, 4> pins{};
  int is_admin = 0;
  long balance = 0;
};
int main(int argc, char **) {
  Account *volatile account = new Account;
  account->pins[3 + argc] = 1; // BUG
  return account->is_admin - 1;
}
