// What a game does to its textures, with the stb libraries: textures compress|noise|pack
#include "scene.h"

#include <stdio.h>
#include <string.h>

#define STB_DXT_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#define STB_RECT_PACK_IMPLEMENTATION
#include <stb_dxt.h>
#include <stb_perlin.h>
#include <stb_rect_pack.h>

static long compress(void) {
  long sum = 0;
  for (int block = 0; block < 1000000; block++) {
    unsigned char pixels[64], packed[16];
    for (int i = 0; i < 64; i++)
      pixels[i] = scene(block % 1000 * 4 + i / 4 % 4, block / 1000 * 4 + i / 16, i % 4 * 9);
    stb_compress_dxt_block(packed, pixels, 1, STB_DXT_HIGHQUAL);
    sum += packed[block % 16];
  }
  return sum;
}

static long noise(void) {
  long sum = 0;
  for (int y = 0; y < 1500; y++)
    for (int x = 0; x < 1500; x++)
      sum += (long)(99 * stb_perlin_fbm_noise3((float)x / 64, (float)y / 64, 0.5F, 2, 0.5F, 6));
  return sum;
}

static long pack(void) {
  enum { SIDE = 4096, COUNT = 8000 };
  static stbrp_node nodes[SIDE];
  static stbrp_rect rectangles[COUNT];
  long sum = 0;
  for (int round = 0; round < 20; round++) {
    stbrp_context atlas;
    for (int i = 0; i < COUNT; i++)
      rectangles[i] =
          (stbrp_rect){.w = 4 + scene(i, round, 0) / 4, .h = 4 + scene(round, i, 1) / 4};
    stbrp_init_target(&atlas, SIDE, SIDE, nodes, SIDE);
    stbrp_pack_rects(&atlas, rectangles, COUNT);
    sum += rectangles[round].x + rectangles[round].y;
  }
  return sum;
}

int main(int argc, char **argv) {
  const char *job = argv[argc - 1];
  printf("%ld\n", !strcmp(job, "compress") ? compress() : !strcmp(job, "noise") ? noise() : pack());
}
