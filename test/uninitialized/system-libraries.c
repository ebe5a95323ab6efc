// Programs that lean on the system's libraries get no report, and still have their own error found.
// REQUIRES: debian
// RUN: for level in -O0 -O2; do %scc-cc -w $level -fscc-uninitialized %s -o %t \
// RUN:   $(pkg-config --cflags --libs glib-2.0 sqlite3 libjpeg libssl libcrypto) && \
// RUN:   %every-bug %s %t || exit 1; done
#include <glib.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

static volatile int faulty, odd;

__attribute__((noinline)) static void depend_on(const void *data, size_t size) {
  for (size_t i = 0; i < size; i++)
    if (((const unsigned char *)data)[i] % 2)
      odd++;
}

static void use_openssl(void) {
  unsigned char key[32], plain[70], sealed[96], mac[EVP_MAX_MD_SIZE];
  int size, rest;
  unsigned mac_size;
  RAND_bytes(key, sizeof key);
  RAND_bytes(plain, sizeof plain);
  EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
  EVP_EncryptInit(context, EVP_aes_256_gcm(), key, key);
  EVP_EncryptUpdate(context, sealed, &size, plain, 1 + plain[0] % 64);
  EVP_EncryptFinal(context, sealed + size, &rest);
  EVP_CIPHER_CTX_free(context);
  HMAC(EVP_sha256(), key, sizeof key, sealed, size + rest, mac, &mac_size);
  depend_on(sealed, size + rest);
  depend_on(mac, mac_size);
}

static int compare_bytes(const void *one, const void *other) {
  return *(const char *)one - *(const char *)other;
}

static void use_glib(int round) {
  char letter[6], *text = malloc(40), *end;
  GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, free, 0);
  GHashTableIter cursor;
  gpointer key, value;
  depend_on(letter, g_unichar_to_utf8(32 + round * 7, letter));
  g_snprintf(text, 40, "%x%d", g_random_int(), round);
  g_qsort_with_data(text, strlen(text), 1, (GCompareDataFunc)compare_bytes, 0);
  g_ascii_strtoll(text, &end, 10);
  depend_on(end, 1);
  g_hash_table_insert(table, text, &odd);
  for (g_hash_table_iter_init(&cursor, table); g_hash_table_iter_next(&cursor, &key, &value);)
    depend_on(key, strlen(key));
  g_hash_table_destroy(table);
}

static void use_sqlite(sqlite3 *database) {
  sqlite3_stmt *query;
  unsigned char noise[9];
  sqlite3_randomness(sizeof noise, noise);
  sqlite3_prepare_v2(database, "select ?1 || randomblob(5)", -1, &query, 0);
  sqlite3_bind_blob(query, 1, noise, sizeof noise, SQLITE_STATIC);
  sqlite3_step(query);
  depend_on(noise, sizeof noise);
  depend_on(sqlite3_column_blob(query, 0), 14);
  sqlite3_finalize(query);
}

static void use_libjpeg(void) {
  enum { SIDE = 40 };
  struct jpeg_error_mgr errors;
  struct jpeg_compress_struct writer;
  struct jpeg_decompress_struct reader;
  unsigned long size = 8192;
  unsigned char noise[3 * SIDE], *file = malloc(size);
  writer.err = reader.err = jpeg_std_error(&errors);
  jpeg_create_compress(&writer);
  jpeg_mem_dest(&writer, &file, &size);
  writer.image_width = writer.image_height = SIDE;
  writer.input_components = 3;
  writer.in_color_space = JCS_RGB;
  jpeg_set_defaults(&writer);
  for (jpeg_start_compress(&writer, TRUE); writer.next_scanline < SIDE;) {
    RAND_bytes(noise, sizeof noise);
    jpeg_write_scanlines(&writer, &(JSAMPROW){noise}, 1);
  }
  jpeg_finish_compress(&writer);
  jpeg_destroy_compress(&writer);
  depend_on(file, size);

  jpeg_create_decompress(&reader);
  jpeg_mem_src(&reader, file, size);
  jpeg_read_header(&reader, TRUE);
  for (jpeg_start_decompress(&reader); reader.output_scanline < SIDE;) {
    unsigned char *row = malloc(sizeof noise);
    jpeg_read_scanlines(&reader, &row, 1);
    depend_on(row, sizeof noise);
    free(row);
  }
  jpeg_destroy_decompress(&reader);
  free(file);
}

int main(int argc, char **argv) {
  faulty = atoi(argv[argc - 1]);
  sqlite3 *database;
  sqlite3_open(":memory:", &database);
  for (int round = 0; round < 300; round++) {
    use_openssl();
    use_glib(round);
    use_sqlite(database);
    use_libjpeg();
  }
  sqlite3_close(database);
  gint64 number;
  g_ascii_string_to_signed(faulty ? "none" : "7", 10, 0, 9, &number, 0);
  if (number > 5) // BUG use-of-uninitialized-value
    odd++;
}
