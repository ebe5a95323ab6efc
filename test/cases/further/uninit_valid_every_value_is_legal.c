// flags: -fscc-uninitialized
// Whatever marks unwritten memory, a program may store the same value.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct cell {
  uint8_t byte;
  uint16_t half;
  uint32_t word;
  uint64_t wide;
};
int main(void) {
  struct cell *volatile cell = malloc(sizeof *cell);
  volatile long odd = 0;
  for (uint32_t value = 0; value < 1 << 16; value++) {
    cell->byte = (uint8_t)value;
    cell->half = (uint16_t)value;
    cell->word = value * 0x10001u;
    cell->wide = value * 0x1000100010001u;
    if (cell->byte & 1)
      odd++;
    if (cell->half & 1)
      odd++;
    if (cell->word & 1)
      odd++;
    if (cell->wide & 1)
      odd++;
  }
  free(cell);
  return odd != 2 << 16;
}
