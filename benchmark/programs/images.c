// Encodes a picture and decodes it again, or scales it, with the stb libraries: images jpeg|png|resize ROUNDS
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include "scene.h"

#include <stb_image.h>
#include <stb_image_resize.h>
#include <stb_image_write.h>

enum { WIDTH = 1024, HEIGHT = 768, SIZE = 3 * WIDTH * HEIGHT };

struct file {
  unsigned char *bytes;
  int size;
};

static void append(void *context, void *bytes, int size) {
  struct file *file = context;
  memcpy(file->bytes + file->size, bytes, size);
  file->size += size;
}

int main(int argc, char **argv) {
  if (argc < 3)
    return 2;
  unsigned char *pixels = malloc(SIZE);
  for (int i = 0; i < SIZE; i++)
    pixels[i] = scene(i / 3 % WIDTH, i / 3 / WIDTH, i % 3 * 9);
  struct file file = {malloc((size_t)2 * SIZE), 0};
  if (!strcmp(argv[1], "png")) // Its encoder lives in malloc, so only the decoder is repeated.
    stbi_write_png_to_func(append, &file, WIDTH, HEIGHT / 4, 3, pixels, 0);
  unsigned long sum = 0;
  for (long round = strtol(argv[2], NULL, 10); round > 0; round--) {
    int width = WIDTH * 2 / 3, height = HEIGHT * 2 / 3;
    if (!strcmp(argv[1], "resize")) {
      stbir_resize_uint8(pixels, WIDTH, HEIGHT, 0, file.bytes, width, height, 0, 3);
      sum += file.bytes[round];
      continue;
    }
    if (!strcmp(argv[1], "jpeg")) {
      file.size = 0;
      stbi_write_jpg_to_func(append, &file, WIDTH, HEIGHT, 3, pixels, 92);
    }
    unsigned char *back = stbi_load_from_memory(file.bytes, file.size, &width, &height, NULL, 3);
    sum += back[round] + file.size;
    free(back);
  }
  printf("%lu\n", sum);
  free(file.bytes);
  free(pixels);
}
