// Has one bug for each line of the stored files beside it, and an argument to choose it.
#include <stdlib.h>
#include <string.h>

char table[4], arena[64], *volatile kept;
size_t used;

void *arena_alloc(void *pool, size_t size) { return arena + (used += size) - size; }
void arena_free(void *pool, void *object) {}
void arena_clear(void *pool) { used = 0; }
int arena_extend(void *object, size_t size) { return 0; }

int crc64_update(volatile char *bytes) { return bytes[4]; }
int scan_stack_words(volatile char *bytes) { return bytes[5]; }
void load_plugins(void) { kept = malloc(1); }

int main(int argc, char **argv) {
  char *block = malloc(4), *object = arena_alloc(arena, 4), copy[8] = "";
  volatile size_t five = 5;
  switch (*argv[1]) { // NOLINT(bugprone-switch-missing-default-case)
  case 'c':
    crc64_update(block);
    break;
  case 's':
    scan_stack_words(block);
    break;
  case 'g':
    table[five] = 0;
    break;
  case 'm':
    used = memcmp(copy, block, five);
    break;
  case 'l':
    load_plugins();
    kept = 0;
    break;
  case 'p':
    object[five] = 0;
    break;
  case 'r':
    arena_clear(arena);
    *object = 0;
    break;
  case 'e':
    arena_extend(object, 8);
    object[five] = 0;
  }
  free(block);
}
