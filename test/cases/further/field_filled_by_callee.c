// expect: intra-object-overflow
// twin: guest12345 -> guest123
// flags: -fscc-fields
struct account {
  char name[8];
  int is_admin;
} account;
__attribute__((noinline)) static void copy_word(volatile char *to, const char *from) {
  while (*from && *from != ' ')
    *to++ = *from++; // BUG
}
int main(void) {
  const char *volatile input = "guest12345 secret";
  copy_word(account.name, input);
  return account.is_admin != 0;
}
