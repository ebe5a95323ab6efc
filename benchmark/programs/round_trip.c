// Compresses a file in memory and expands it again: round_trip FILE ROUNDS LEVEL...
// One of BROTLI, BZIP2, ZLIB, LIBDEFLATE, LZ4 and ZSTD is defined, to choose the library.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct buffer {
  char *bytes;
  size_t size;
};

#if defined(BZIP2)
#include <bzlib.h>
static size_t pack(struct buffer to, struct buffer from, int level) {
  unsigned size = to.size;
  BZ2_bzBuffToBuffCompress(to.bytes, &size, from.bytes, from.size, level, 0, 0);
  return size;
}
static size_t unpack(struct buffer to, struct buffer from) {
  unsigned size = to.size;
  BZ2_bzBuffToBuffDecompress(to.bytes, &size, from.bytes, from.size, 0, 0);
  return size;
}
#elif defined(BROTLI)
#include <brotli/decode.h>
#include <brotli/encode.h>
static size_t pack(struct buffer to, struct buffer from, int level) {
  BrotliEncoderCompress(level, BROTLI_DEFAULT_WINDOW, BROTLI_MODE_GENERIC, from.size,
                        (uint8_t *)from.bytes, &to.size, (uint8_t *)to.bytes);
  return to.size;
}
static size_t unpack(struct buffer to, struct buffer from) {
  BrotliDecoderDecompress(from.size, (uint8_t *)from.bytes, &to.size, (uint8_t *)to.bytes);
  return to.size;
}
#elif defined(LIBDEFLATE)
#include <libdeflate.h>
static size_t pack(struct buffer to, struct buffer from, int level) {
  struct libdeflate_compressor *packer = libdeflate_alloc_compressor(level);
  to.size = libdeflate_deflate_compress(packer, from.bytes, from.size, to.bytes, to.size);
  libdeflate_free_compressor(packer);
  return to.size;
}
static size_t unpack(struct buffer to, struct buffer from) {
  struct libdeflate_decompressor *unpacker = libdeflate_alloc_decompressor();
  libdeflate_deflate_decompress(unpacker, from.bytes, from.size, to.bytes, to.size, &to.size);
  libdeflate_free_decompressor(unpacker);
  return to.size;
}
#elif defined(LZ4)
#include <lz4.h>
#include <lz4hc.h>
static size_t pack(struct buffer to, struct buffer from, int level) {
  return level == 1 ? LZ4_compress_default(from.bytes, to.bytes, from.size, to.size)
                    : LZ4_compress_HC(from.bytes, to.bytes, from.size, to.size, level);
}
static size_t unpack(struct buffer to, struct buffer from) {
  return LZ4_decompress_safe(from.bytes, to.bytes, from.size, to.size);
}
#elif defined(ZSTD)
#include <zstd.h>
static size_t pack(struct buffer to, struct buffer from, int level) {
  return ZSTD_compress(to.bytes, to.size, from.bytes, from.size, level);
}
static size_t unpack(struct buffer to, struct buffer from) {
  return ZSTD_decompress(to.bytes, to.size, from.bytes, from.size);
}
#else
#include <zlib.h>
static size_t pack(struct buffer to, struct buffer from, int level) {
  compress2((Bytef *)to.bytes, &to.size, (Bytef *)from.bytes, from.size, level);
  return to.size;
}
static size_t unpack(struct buffer to, struct buffer from) {
  uncompress((Bytef *)to.bytes, &to.size, (Bytef *)from.bytes, from.size);
  return to.size;
}
#endif

int main(int argc, char **argv) {
  enum { MOST = 12 << 20 };
  FILE *file = argc > 3 ? fopen(argv[1], "rb") : NULL;
  if (!file)
    return 2;
  struct buffer text = {malloc(MOST), 0}, packed = {malloc(MOST), MOST},
                back = {malloc(MOST), MOST};
  text.size = fread(text.bytes, 1, MOST, file);
  fclose(file);
  int wrong = 0;
  for (long round = strtol(argv[2], NULL, 10); round > 0; round--) {
    for (int i = 3; i < argc; i++) {
      size_t size = pack(packed, text, (int)strtol(argv[i], NULL, 10));
      wrong |= unpack(back, (struct buffer){packed.bytes, size}) != text.size ||
               memcmp(back.bytes, text.bytes, text.size) != 0;
      printf("%zu\n", size);
    }
  }
  free(text.bytes);
  free(packed.bytes);
  free(back.bytes);
  return wrong;
}
