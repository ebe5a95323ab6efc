// Encodes ten minutes of sound with the GSM codec, and decodes it again.
#include <gsm.h>
#include <stdio.h>

int main(void) {
  enum { SAMPLES = 160 };
  gsm encoder = gsm_create(), decoder = gsm_create();
  unsigned long sum = 0;
  unsigned time = 0;
  for (int frames = 0; frames < 30000; frames++) {
    gsm_signal sound[SAMPLES];
    gsm_frame frame;
    for (int i = 0; i < SAMPLES; i++, time++)
      sound[i] = (gsm_signal)(time * (200 + frames % 90) % 9000 + (time * 2654435761U >> 22));
    gsm_encode(encoder, sound, frame);
    gsm_decode(decoder, frame, sound);
    sum += (unsigned short)sound[frames % SAMPLES];
  }
  printf("%lu\n", sum);
  gsm_destroy(encoder);
  gsm_destroy(decoder);
}
