// flags: -fscc-fields
// A cursor that a callee points at the whole struct may walk all of it, though it was in the first member before.
struct packet {
  char magic[4];
  char body[12];
};
__attribute__((noinline)) void rewind_to(char **cursor, void *whole) { *cursor = whole; }
int main(int argc, char **argv) {
  struct packet p = {"abc", "payload"};
  char *cursor = p.magic;
  int sum = cursor[argc];
  rewind_to(&cursor, &p);
  for (unsigned i = 0; i < sizeof p * argc; i++)
    sum += cursor[i];
  return sum == 0;
}
