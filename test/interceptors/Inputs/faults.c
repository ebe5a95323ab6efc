// Makes the fault that its argument names. Each buffer is a byte too short.
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

size_t library_copy(void *to, const void *from, size_t size);
void *library_tail_call(void *to, const void *from, size_t size);
void library_greet(void);

static char source[64], global[40], *volatile block;
static volatile size_t size = 41;
static void *(*volatile copy)(void *, const void *, size_t) = memcpy;
static size_t (*volatile read_items)(void *, size_t, size_t, FILE *) = fread;

// NOLINTNEXTLINE(bugprone-signal-handler): it only calls memcpy.
static void *fill(void *buffer) { return (void *)library_copy(buffer, source, size); }

static void handle(int signal) { fill(block); }

__attribute__((no_sanitize("address"), noinline)) static size_t exempt(void) {
  memset(block, 0, size);
  return strnlen(block + size, 1);
}

int main(int argc, char **argv) {
#define IS(name) (strcmp(argv[1], name) == 0)
  char local[40];
  pthread_t thread;
  block = malloc(40);
  if (IS("fits"))
    library_copy(block, local, size - 1);
  if (IS("heap"))
    library_copy(block, source, size);
  if (IS("large"))
    library_copy((char *)malloc(1 << 20) + (1 << 19), calloc(1, 1 << 20), (1 << 19) + 1);
  if (IS("local"))
    fill(local);
  if (IS("global"))
    fill(global);
  if (IS("freed")) {
    free(block);
    library_copy(local, block, 1);
  }
  if (IS("scope")) {
    {
      char inner[40];
      block = inner;
    }
    library_copy(local, block, 1);
  }
  if (IS("tail"))
    library_tail_call(block, source, size);
  if (IS("thread") && pthread_create(&thread, 0, fill, local) == 0)
    pthread_join(thread, 0);
  if (IS("handler") && signal(SIGUSR1, handle) != SIG_ERR)
    raise(SIGUSR1);
  if (IS("direct"))
    memcpy(block, source, size);
  if (IS("indirect"))
    copy(block, source, size);
  if (IS("indirect-read"))
    read_items(block, 1, size, fopen("/dev/zero", "r"));
  if (IS("exempt"))
    size = exempt();
  if (IS("greet")) {
    puts("program");
    library_greet();
  }
}
