// flags: -fscc-fields
// A callee may step from a member back to the struct that holds it.
#include <stddef.h>
struct symbol {
  long uses;
  char name[8];
  int kind;
} symbol = {0, "main", 3};
__attribute__((noinline)) static int use(char *name) {
  struct symbol *whole = (struct symbol *)(name - offsetof(struct symbol, name));
  whole->uses++;
  return whole->kind;
}
int main(void) { return use(symbol.name) != 3 || symbol.uses != 1; }
