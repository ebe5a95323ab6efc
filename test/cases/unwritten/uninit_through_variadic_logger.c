// An int that a failed field reader left unwritten must be reported when the program's own printf formats it.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: {1, 0, 9}; -> {1, 0, 9, 0};
// twin: 2 + argc -> 3 + argc
#include <stdarg.h>
#include <stdio.h>
struct stream {
  const unsigned char *at, *end;
  char log[64];
  int used;
};
__attribute__((noinline)) static void read_fields(struct stream *s, const char *kinds, ...) {
  va_list list;
  va_start(list, kinds);
  for (; *kinds && s->end - s->at >= 2; kinds++, s->at += 2)
    *va_arg(list, int *) = s->at[0] | s->at[1] << 8;
  va_end(list);
}
__attribute__((noinline)) static void note(struct stream *s, const char *format, ...) {
  va_list list;
  va_start(list, format);
  for (; *format; format++) {
    if (*format != '#') {
      s->log[s->used++] = *format;
      continue;
    }
    for (unsigned value = va_arg(list, int); value; value /= 10)
      s->log[s->used++] = '0' + value % 10;
  }
  va_end(list);
}
int main(int argc, char **argv) {
  static const unsigned char file[] = {1, 0, 9};
  struct stream s = {file, file + 2 + argc};
  int channel, sample;
  read_fields(&s, "22", &channel, &sample);
  note(&s, "channel # sample #", channel, sample); // BUG
  puts(s.used ? "logged" : "empty");
}
