// expect: intra-object-overflow
// flags: -fscc-fields
// without flags: missed
// twin: length = 8 -> length = 7
// asan: missed
// A pointer that was taken from an array member leaves it for the next member.
struct {
  char name[8];
  int is_admin;
} account;
static volatile int length = 8;
int main(void) {
  char *name = account.name;
  name[length] = 0; // BUG
  return 0;
}
