// A scanner keeps a cursor one before each string of the environment, which lie end to end.
extern char **environ;
static const char *volatile cursor;
int main(void) {
  int empty = 0;
  for (char **variable = environ; *variable; variable++) {
    cursor = *variable - 1;
    empty += cursor[1] == 0;
  }
  return empty;
}
