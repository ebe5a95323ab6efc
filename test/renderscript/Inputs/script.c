// A script as RenderScript's front end would leave it.
#include "objects.h"

int cells[4];

void show(int count, rs_allocation allocation, rs_type type) {
  cells[count] = 1; // BUG
  rsShow(allocation);
  rsShow(type);
}

void show_each(const long *w) {
  rsShow((rs_element){w[0], w[1], w[2], w[3]});
  rsShow((rs_sampler){w[1], w[2], w[3], w[4]});
  rsShow((rs_script){w[2], w[3], w[4], w[5]});
}
