// One loop that sets a run of adjacent arrays of the same element type, and stays inside them, is an idiom and no report.
// flags: -fscc-fields
#include <stddef.h>
#include <stdlib.h>
struct model {
  int generation;
  float input[4][8], hidden[16], output[8];
  int frozen;
};
enum { WEIGHTS = (offsetof(struct model, frozen) - offsetof(struct model, input)) / sizeof(float) };
int main(void) {
  struct model *volatile model = calloc(1, sizeof *model);
  float *weight = model->input[0];
  for (int i = 0; i < WEIGHTS; i++)
    weight[i] = 0.5f;
  int wrong = model->output[7] != 0.5f || model->frozen;
  free(model);
  return wrong;
}
