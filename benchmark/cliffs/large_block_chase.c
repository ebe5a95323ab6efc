// Follows stored pointers at random through one large array.
#include "cliff.h"

struct node {
  struct node *next;
  long values[7];
};

static long run(long scale) {
  const long count = 400000 * scale;
  struct node *nodes = malloc(count * sizeof *nodes), *at = nodes;
  for (long i = 0; i < count; i++)
    nodes[i] = (struct node){&nodes[(i * 1664521 + 1013904223) % count], {i}};
  long sum = 0;
  for (long i = 0; i < 50000 * scale; i++) {
    sum += at->values[0];
    at = at->next;
  }
  free(nodes);
  return sum;
}
