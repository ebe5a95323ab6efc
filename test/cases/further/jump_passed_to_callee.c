// expect: heap-buffer-overflow
// asan: missed
// twin: &team[index] -> &team[index & 1]
// The index is wrong in the caller, and the access is in the callee.
#include <stdint.h>
#include <stdlib.h>
struct player {
  long score, is_admin;
};
__attribute__((noinline)) static void reset(struct player *player) {
  player->score = 0; // BUG
}
int main(void) {
  struct player *volatile team = calloc(4, sizeof *team), *volatile other = calloc(4, sizeof *team);
  volatile long index = ((intptr_t)other - (intptr_t)team) / (long)sizeof *team;
  reset(&team[index]);
  return (int)other->score;
}
