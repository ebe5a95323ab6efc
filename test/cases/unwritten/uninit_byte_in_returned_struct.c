// flags: -fscc-uninitialized
// A byte member of a small struct that is returned by value has been written, whatever its value.
#include <stdlib.h>
struct token {
  unsigned char kind;
  int offset;
};
__attribute__((noinline)) struct token make_token(int kind, int offset) {
  struct token t;
  t.kind = kind;
  t.offset = offset;
  return t;
}
int main(void) {
  struct token *volatile tokens = malloc(256 * sizeof *tokens);
  for (int i = 0; i < 256; i++)
    tokens[i] = make_token(i, 0);
  for (int i = 0; i < 256; i++)
    if (tokens[i].kind != i)
      return 1;
  free(tokens);
}
