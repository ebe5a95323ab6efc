// expect: heap-buffer-overflow
// flags: -lpng
// twin: png_get_image_width -> png_get_rowbytes
// Sizes a row for one byte a pixel though the image is RGB; the system's libpng copies the whole row into it.
#include <png.h>
#include <stdlib.h>

int main(void) {
  static unsigned char pixels[16 * 3];
  FILE *file = tmpfile();
  png_image image = {
      .version = PNG_IMAGE_VERSION, .width = 16, .height = 1, .format = PNG_FORMAT_RGB};
  png_image_write_to_stdio(&image, file, 0, pixels, 0, NULL);
  rewind(file);

  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, file);
  png_read_info(png, info);
  png_bytep row = malloc(png_get_image_width(png, info));
  png_read_row(png, row, NULL); // BUG
  return 0;
}

// REQUIRES: debian
