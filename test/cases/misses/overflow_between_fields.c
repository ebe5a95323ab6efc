// asan: missed
// An index leaves an array member for the next member.
struct {
  char name[8];
  int is_admin;
} account;
static volatile int length = 8;
int main(void) {
  account.name[length] = 0; // BUG
  return 0;
}
