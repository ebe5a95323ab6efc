// Has PicoSAT try, for 40,000 decisions, to fit ten pigeons into nine holes.
#include <picosat.h>

enum { HOLES = 9 };

static int sits_in(int pigeon, int hole) { return 1 + pigeon * HOLES + hole; }

int main(void) {
  PicoSAT *solver = picosat_init();
  for (int pigeon = 0; pigeon <= HOLES; pigeon++) {
    for (int hole = 0; hole < HOLES; hole++)
      picosat_add(solver, sits_in(pigeon, hole));
    picosat_add(solver, 0);
    for (int other = 0; other < pigeon; other++)
      for (int hole = 0; hole < HOLES; hole++)
        picosat_add_arg(solver, -sits_in(pigeon, hole), -sits_in(other, hole), 0);
  }
  printf("%d\n", picosat_sat(solver, 40000));
  picosat_reset(solver);
}
