// RUN: for level in -O0 -O2; do %scc-cc -w $level %s -o %t && %every-bug %s %t || exit 1; done
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#define TEN "%d%d%d%d%d%d%d%d%d%d"
#define DIGITS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9

int main(int argc, char **argv) {
  const int faulty = atoi(argv[argc - 1]);
  char text[64];
  wchar_t wide[16];
  int first, second;
  if (faulty)
    printf("%d %d\n", 1);                                         // BUG missing-argument
  printf(faulty ? "%*d\n" : "%d%%\n", 1);                         // BUG missing-argument
  snprintf(text, 8, faulty ? "%2$d %1$d" : "%1$d %1$d %m", 1);    // BUG missing-argument
  sprintf(text, faulty ? TEN TEN "%c" : TEN TEN, DIGITS, DIGITS); // BUG missing-argument
  swprintf(wide, 16, faulty ? L"%f %f" : L"%f", 1.0);             // BUG missing-argument
  sscanf("1", faulty ? "%d %d" : "%d %*d", &first);               // BUG missing-argument
  sscanf("1 2", "%2$d %1$d", &first, &second);
  printf("%d\n", 1, 2);
}
