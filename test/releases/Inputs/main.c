// usage: main OWNER KIND USER HOW    one side's object is used a byte too far, or when it is dead
//        main                        all of those uses, done right, by several threads at once
#include "side.h"

#include <pthread.h>
#include <string.h>

static const struct side *sideNamed(const char *name) {
  return strcmp(name, "host") == 0 ? &host : &guest;
}

static use_bytes *useNamed(const struct side *side, const char *how) {
  return strcmp(how, "index") == 0  ? side->index
         : strcmp(how, "walk") == 0 ? side->walk
         : strcmp(how, "copy") == 0 ? side->copy
                                    : side->biased;
}

static void *behave(void *unused) {
  static const char *const kinds[] = {"heap",  "large", "pool",  "freed",  "global",
                                      "local", "vla",   "scope", "mapping"};
  static const char *const uses[] = {"index", "walk", "copy", "biased"};
  for (size_t round = 0; round < 400; round++)
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++)
      (round & 1 ? &host : &guest)
          ->lend(kinds[kind], useNamed(round & 2 ? &host : &guest, uses[round / 4 % 4]), SIZE);
  return unused;
}

int main(int argc, char **argv) {
  if (argc == 5) {
    sideNamed(argv[1])->lend(argv[2], useNamed(sideNamed(argv[3]), argv[4]), SIZE + 1);
    return 0;
  }
  pthread_t threads[4];
  for (int i = 0; i < 4; i++)
    pthread_create(&threads[i], NULL, behave, NULL);
  for (int i = 0; i < 4; i++)
    pthread_join(threads[i], NULL);
  return 0;
}
