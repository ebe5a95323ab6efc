// A key's padding that is hashed must be reported when the hash picks a bucket.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: malloc(sizeof *shape) -> calloc(1, sizeof *shape)
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct shape {
  uint32_t fields, pointers;
  int32_t first;
  uint16_t alignment;
  uint8_t kind;
};
static struct shape *buckets[64];
__attribute__((noinline)) static uint32_t mix(const void *key, size_t size) {
  uint32_t hash = 17, word;
  for (size_t i = 0; i + 4 <= size; i += 4) {
    memcpy(&word, (const char *)key + i, 4);
    hash = (hash ^ word) * 0x9e3779b1u;
    hash ^= hash >> 15;
  }
  return hash * 0x85ebca6bu >> 16;
}
int main(int argc, char **argv) {
  struct shape *shape = malloc(sizeof *shape);
  shape->fields = argc, shape->pointers = 0, shape->first = -1, shape->alignment = 8,
  shape->kind = 1;
  uint32_t hash = mix(shape, sizeof *shape);
  if (buckets[hash % 64]) // BUG
    puts("known");
  buckets[hash % 64] = shape;
}
