// An index that was never validated leaves one table and lands in another. Every byte that it
// touches belongs to a live block, so AddressSanitizer has nothing to say.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void set_score(int *scores, long player, int score) {
  scores[player] = score; // BUG
}

int main(void) {
  int *scores = calloc(10, sizeof *scores);
  int *is_admin = calloc(10, sizeof *is_admin);

  // What an attacker would send as the player's number.
  volatile long player = ((intptr_t)&is_admin[3] - (intptr_t)scores) / (long)sizeof *scores;
  set_score(scores, player, 1);

  printf("player 3 is %s\n", is_admin[3] ? "now an administrator" : "an ordinary user");
  free(is_admin);
  free(scores);
  return 0;
}
