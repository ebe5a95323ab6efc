// Sends data along each way that it can arrive, into each kind of memory, and then depends on it. The data
// is each of the 256 byte values, and what unwritten memory has just held in this run. Nothing is reported.
// REQUIRES: debian
// RUN: %clang-cc -O1 -c %S/Inputs/unchecked_writers.c -o %t.o
// RUN: for flags in '-O0 -fscc-uninitialized' '-O2 -fsanitize=memory'; do \
// RUN:   %scc-cc -w $flags %s %t.o -lz -lcrypto -o %t && %t || exit 1; done
#define _GNU_SOURCE
#include <iconv.h>
#include <openssl/evp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>
#include <zlib.h>

#define APART __attribute__((noinline))
typedef unsigned char byte;

void copy_unchecked(byte *to, const byte *from, size_t size);
void copy_in_thread(byte *to, const byte *from, size_t size);
void copy_to_registered(const byte *from, size_t size);
void copy_and_call(byte *to, const byte *from, size_t size, void (*then)(const byte *, size_t));
extern byte *registered;

static int ends[2];
static volatile unsigned long odd_values;
APART static void count(void) { odd_values++; }

#define DEPEND_ON(type)                                                                            \
  for (size_t at = 0; at + sizeof(type) <= size; at += sizeof(type)) {                             \
    type value;                                                                                    \
    memcpy(&value, data + at, sizeof value);                                                       \
    if (value % 3)                                                                                 \
      count();                                                                                     \
  }

APART static void use_directly(const byte *data, size_t size){
    DEPEND_ON(uint64_t) DEPEND_ON(uint32_t) DEPEND_ON(uint16_t) DEPEND_ON(uint8_t)}

APART static void use_a_copy(const byte *data, size_t size) {
  byte copy[32];
  memcpy(copy + 1, data, size);
  use_directly(copy + 1, size);
}

APART static void use_in_libc(const byte *data, size_t size) {
  if (memchr(data, 'q', size))
    count();
}

static void scan(const char *text, const char *format, ...) {
  va_list list;
  va_start(list, format);
  vsscanf(text, format, list);
  va_end(list);
}

static void by_vsscanf(byte *to, const byte *from, size_t size) {
  for (size_t i = 0; i < size; i++) {
    char text[8];
    sprintf(text, "%u", from[i]);
    scan(text, "%hhu", to + i);
  }
}

static void by_iconv(byte *to, const byte *from, size_t size) {
  static iconv_t same;
  same = same ? same : iconv_open("ISO-8859-1", "ISO-8859-1");
  iconv(same, (char **)&from, &(size_t){size}, (char **)&to, &size);
}

static void by_zlib(byte *to, const byte *from, size_t size) {
  byte stored[64] = {1, size, 0, ~size, 0xff};
  memcpy(stored + 5, from, size);
  z_stream stream = {.next_in = stored, .avail_in = 5 + size, .next_out = to, .avail_out = size};
  inflateInit2(&stream, -8);
  inflate(&stream, Z_FINISH);
  inflateEnd(&stream);
}

static void by_openssl(byte *to, const byte *from, size_t size) {
  static EVP_CIPHER_CTX *context;
  if (!context)
    EVP_EncryptInit(context = EVP_CIPHER_CTX_new(), EVP_enc_null(), 0, 0);
  EVP_EncryptUpdate(context, to, &(int){0}, from, size);
}

static void by_stream(byte *to, const byte *from, size_t size) {
  FILE *file = fmemopen((void *)from, size, "r");
  fread(to, 1, size, file);
  fclose(file);
}

#define WAY(name, ...)                                                                             \
  static void name(byte *to, const byte *from, size_t size) { __VA_ARGS__; }
#define FROM_SOCKET(name, call) WAY(name, write(ends[1], from, size); if ((call) != size) abort())
#define PART (&(struct iovec){to, size})

static void (*volatile pointer_to_copy)(byte *, const byte *, size_t) = copy_unchecked;
static void *(*volatile pointer_to_memcpy)(void *, const void *, size_t) = memcpy;

WAY(by_memcpy, memcpy(to, from, size))
WAY(by_memcpy_pointer, pointer_to_memcpy(to, from, size))
WAY(by_memset, for (size_t i = 0; i < size; i++) memset(to + i, from[i], 1 + odd_values / -1UL))
WAY(by_atomics, for (size_t i = 0; i < size; i++) atomic_exchange((atomic_uchar *)to + i, from[i]))
WAY(by_assembly, __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory"))
WAY(by_library, copy_unchecked(to, from, size))
WAY(by_library_pointer, pointer_to_copy(to, from, size))
WAY(by_library_global, registered = to, copy_to_registered(from, size))
WAY(by_library_callback, copy_and_call(to, from, size, use_directly))
WAY(by_library_thread, copy_in_thread(to, from, size))
WAY(by_process_vm_readv,
    if (process_vm_readv(getpid(), PART, 1, &(struct iovec){(void *)from, size}, 1, 0) < 0)
        memcpy(to, from, size))
FROM_SOCKET(by_read, read(ends[0], to, size))
FROM_SOCKET(by_readv, readv(ends[0], PART, 1))
FROM_SOCKET(by_recv, recv(ends[0], to, size, 0))
FROM_SOCKET(by_recvmsg, recvmsg(ends[0], &(struct msghdr){.msg_iov = PART, .msg_iovlen = 1}, 0))
FROM_SOCKET(by_syscall, syscall(SYS_read, ends[0], to, size))

typedef void way(byte *to, const byte *from, size_t size);
static way *const ways[] = {
    by_memcpy,  by_memcpy_pointer,  by_memset,         by_atomics,          by_assembly,
    by_library, by_library_pointer, by_library_global, by_library_callback, by_library_thread,
    by_read,    by_readv,           by_recv,           by_recvmsg,          by_syscall,
    by_vsscanf, by_iconv,           by_zlib,           by_openssl,          by_process_vm_readv,
    by_stream};

enum { ROOM = 48, OWN_BYTES = 256, ROUNDS = 288 };
static byte leftovers[ROOM]; // what the last place held before it was written

APART static void deliver(way *by, byte *place, unsigned round) {
  static unsigned turn;
  static const size_t sizes[] = {1, 1, 2, 4, 8, 16, 3};
  const size_t size = sizes[++turn % 7], offset = turn % 5 * (turn % 2 ? 1 : 4);
  byte data[16];
  if (round < OWN_BYTES)
    memset(data, round, size);
  else
    memcpy(data, leftovers + offset, size);
  copy_unchecked(leftovers, place, ROOM);
  by(place + offset, data, size);
  (turn % 3 == 0 ? use_directly : turn % 3 == 1 ? use_a_copy : use_in_libc)(place + offset, size);
  if (memcmp(place + offset, data, size) != 0)
    abort();
}

APART static void fill_each_place(way *by, unsigned round) {
  byte local[ROOM], *block = malloc(ROOM), *grown = realloc(malloc(1), ROOM),
                    *unwritten = malloc(ROOM);
  static byte global[ROOM];
  memcpy(global, unwritten, ROOM);
  deliver(by, local, round);
  deliver(by, block, round);
  deliver(by, grown, round);
  deliver(by, global, round);
  free(block), free(grown), free(unwritten);
}

int main(void) {
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
    byte *huge = malloc(8 << 20);
    for (unsigned round = 0; round < ROUNDS; round++) {
      fill_each_place(ways[i], round);
      deliver(ways[i], huge + 8192 * round, round);
    }
    free(huge);
  }
}
