// A moving picture with smooth areas, edges and noise, for the codecs.
#include <stdint.h>

static inline uint8_t scene(int x, int y, int time) {
  const uint32_t noise = ((uint32_t)x * 73856093U ^ (uint32_t)y * 19349663U) * 2654435761U >> 29;
  const int u = x + 3 * time, v = y + time;
  return (uint8_t)((u * u + v * v) / 1024 % 128 + (u / 48 + v / 40) % 2 * 96 + (int)noise);
}
