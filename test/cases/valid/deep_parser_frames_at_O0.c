// A recursive-descent parser with a long body, at a depth that fits 8 MiB with plain clang and with ASan.
// At -O0 a check must not add spill slots, or the frame would grow with the number of accesses.
#include <pthread.h>
#include <stdlib.h>

struct lexer {
  char *at, *end;
};
struct parser {
  struct lexer *lexer;
  int depth;
};

#define STEP(i)                                                                                    \
  {                                                                                                \
    char *next = p->lexer->at + 1;                                                                 \
    p->lexer->at = next - 1;                                                                       \
  }
#define STEP4(i) STEP(i) STEP(i + 1) STEP(i + 2) STEP(i + 3)
#define STEP16(i) STEP4(i) STEP4(i + 4) STEP4(i + 8) STEP4(i + 12)
#define STEP64(i) STEP16(i) STEP16(i + 16) STEP16(i + 32) STEP16(i + 48)

__attribute__((noinline)) static int parse(struct parser *p) {
  STEP64(0)
  if (p->depth-- == 0)
    return 0;
  int result = parse(p);
  p->depth++;
  return result;
}

static void *work(void *unused) {
  char text[] = "abc";
  struct parser p = {calloc(1, sizeof(struct lexer)), 2100};
  p.lexer->at = text;
  parse(&p);
  free(p.lexer);
  return unused;
}

int main(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 8 << 20);
  pthread_t thread;
  return pthread_create(&thread, &attributes, work, 0) || pthread_join(thread, 0);
}
