#include "harness.h"

#include "png.h"

#include <stdlib.h>

void parse(const char *path, const unsigned char *data, size_t size) {
  png_image image = {.version = PNG_IMAGE_VERSION};
  if (!png_image_begin_read_from_file(&image, path))
    return;
  image.format = PNG_FORMAT_RGBA;
  unsigned char *pixels = malloc(PNG_IMAGE_SIZE(image));
  if (png_image_finish_read(&image, 0, pixels, 0, 0))
    consume(pixels, PNG_IMAGE_SIZE(image));
  free(pixels);
}
