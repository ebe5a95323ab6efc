// Takes a signal to its spectrum and back with KISS FFT, at a size that needs each of its radixes.
#include <kiss_fft.h>

int main(void) {
  enum { SIZE = 4 * 4 * 4 * 2 * 3 * 5 * 7 };
  kiss_fft_cfg forth = kiss_fft_alloc(SIZE, 0, NULL, NULL),
               back = kiss_fft_alloc(SIZE, 1, NULL, NULL);
  kiss_fft_cpx *signal = malloc(SIZE * sizeof *signal), *spectrum = malloc(SIZE * sizeof *spectrum);
  double sum = 0;
  for (int round = 0; round < 600; round++) {
    for (int i = 0; i < SIZE; i++)
      signal[i] = (kiss_fft_cpx){(float)((i + round) % 17), 0};
    kiss_fft(forth, signal, spectrum);
    kiss_fft(back, spectrum, signal);
    sum += signal[round].r / SIZE;
  }
  printf("%.0f\n", sum);
  free(signal);
  free(spectrum);
  free(forth);
  free(back);
}
