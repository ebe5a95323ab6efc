// Stands for a library that is not rebuilt.
#include <pthread.h>
#include <stddef.h>

void copy_unchecked(volatile unsigned char *to, const unsigned char *from, size_t size) {
  while (size--)
    *to++ = *from++;
}

unsigned char *registered;
void copy_to_registered(const unsigned char *from, size_t size) {
  copy_unchecked(registered, from, size);
}

void copy_and_call(unsigned char *to, const unsigned char *from, size_t size,
                   void (*then)(const unsigned char *, size_t)) {
  copy_unchecked(to, from, size);
  then(to, size);
}

struct order {
  unsigned char *to;
  const unsigned char *from;
  size_t size;
};

static void *obey(void *argument) {
  const struct order *order = argument;
  copy_unchecked(order->to, order->from, order->size);
  return 0;
}

void copy_in_thread(unsigned char *to, const unsigned char *from, size_t size) {
  pthread_t thread;
  pthread_create(&thread, 0, obey, &(struct order){to, from, size});
  pthread_join(thread, 0);
}
