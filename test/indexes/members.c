// RUN: for level in -O0 -O2; do %scc-cc -w -g $level %s -o %t && %every-bug %s %t || exit 1; done
// RUN: %reports %t 1 | grep "the 16-byte field 'palette.red'"
// RUN: %scc-cc -w -fno-scc-members -S -emit-llvm %s -o - | not grep -e __scc_bad_index -e annotation
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline)) static

static volatile int over, sink;

struct point {
  int x, y;
};
struct palette {
  int count;
  unsigned char red[16], green[16], blue[16];
  short grid[3][4];
  struct point corners[2];
  char name[8];
  long spare[4];
  union {
    char few[2];
    struct {
      char low[4], high[4];
    };
  };
  char label[1];
  int flags;
  char trailing[4];
} global;

struct header {
  char name[8], mode[4], size[4], end[2];
};

APART void subscripts(struct palette *palette, int count) {
  palette->red[15 + over] = 1;                    // BUG intra-object-overflow
  sink = palette->green[-over];                   // BUG intra-object-overflow
  global.blue[15 + over]++;                       // BUG intra-object-overflow
  palette->grid[2][3 + over] = 1;                 // BUG intra-object-overflow
  palette->corners[1 + over].y = 1;               // BUG intra-object-overflow
  struct point copy = palette->corners[1 + over]; // BUG intra-object-overflow
  sink = copy.x;
  for (int i = 0; i < count; i++)
    palette->red[i] = i; // BUG intra-object-overflow
  if (over)
    for (int i = 0; i <= 16; i++)
      palette->red[i] = 0; // BUG intra-object-overflow
  // It would fill green to its end, but a loop that may stop early goes by its data.
  for (int i = 0; i < 32 && i < count; i++)
    palette->red[i] = 2; // BUG intra-object-overflow
}

APART void strings(struct palette *palette, const char *text) {
  strcpy(palette->name, text);                        // BUG intra-object-overflow
  sprintf(palette->name + 2, "%.*s", 5 + over, text); // BUG intra-object-overflow
  strncpy(palette->name, "a", 8 + over);              // BUG intra-object-overflow
}

/// What leaves the whole object keeps the name that it has in any other array.
APART void outside(struct palette *palette) {
  sink = palette->red[over * 200]; // BUG heap-buffer-overflow
}

APART void idioms(struct palette *palette) {
  for (int i = 0; i < 48; i++)
    palette->red[i] = 0;
  for (int i = 31; i >= 0; i--)
    palette->red[i] = 0;
  for (int i = 0; i < 12; i++)
    palette->grid[0][i] = 0;
  palette->trailing[20] = palette->few[5] = palette->low[6] = palette->label[2] = 0;
  memset(palette->red, 0, 48);
  memcpy(&palette->red[0], global.red, 32);
  memcpy(&palette->red[16], global.red, 16);
  unsigned char *taken = &palette->red[16];
  sink = *taken + taken[3] + (&palette->corners[2].x)[-1] + *(palette->red + 20);
  struct header header;
  sprintf(header.mode, "%04d", sink & 1);
}

int main(int argc, char **argv) {
  over = atoi(argv[argc - 1]);
  struct palette *palette = calloc(1, sizeof *palette + 30);
  subscripts(palette, 16 + over);
  strings(palette, over ? "12345678" : "1234567");
  outside(palette);
  idioms(palette);
}
