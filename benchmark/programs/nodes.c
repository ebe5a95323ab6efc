// Keeps four million 24-byte nodes alive, and walks them.
#include <stdio.h>
#include <stdlib.h>

struct node {
  struct node *next;
  long key, value;
};

int main(void) {
  struct node *head = NULL;
  for (long i = 0; i < 4000000; i++) {
    struct node *node = malloc(sizeof *node);
    if (!node)
      abort();
    *node = (struct node){head, i, i % 7};
    head = node;
  }
  long sum = 0;
  for (int round = 0; round < 10; round++)
    for (const struct node *node = head; node; node = node->next)
      sum += node->key ^ node->value ^ round;
  for (struct node *next; head; head = next) {
    next = head->next;
    free(head);
  }
  printf("%ld\n", sum);
  return 0;
}
