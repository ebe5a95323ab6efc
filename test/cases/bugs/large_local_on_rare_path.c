// expect: stack-use-after-scope
// twin: return kept[at]; -> return at - 1;
// asan: caught
// A large buffer that only one path uses is registered on that path, and still ends with its scope.
#include <string.h>

static char *volatile kept;
static void (*volatile fill)(char *);

static void spell(char *text) { kept = strcpy(text, "rare"); }

__attribute__((noinline)) static int handle(int at) {
  {
    char message[4096];
    if (at == 1)
      fill(message);
  }
  if (at != 1)
    return 0;
  return kept[at]; // BUG
}

int main(int argc, char **argv) {
  fill = spell;
  return handle(argc + 1) + handle(argc);
}
