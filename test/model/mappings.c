// However a program cuts, grows, moves and refills a mapping, a pointer to its start reaches every
// page that is still its own, and the record ends where the program's last request did.
// RUN: %scc-cc -O2 -I%root/runtime %s -o %t && %t
#define _GNU_SOURCE
#include "names.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/shm.h>

#define CHECK(c) ((c) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #c), exit(1)))

enum { PAGES = 12, RW = PROT_READ | PROT_WRITE, ANONYMOUS = MAP_PRIVATE | MAP_ANONYMOUS };
static const size_t page = 4096;

static char *volatile start;
static bool mapped[PAGES];

static bool all_are(bool state, size_t first, size_t count) {
  for (size_t i = first; i < first + count; i++)
    if (mapped[i] != state)
      return false;
  return true;
}

static void set(bool state, size_t first, size_t count) {
  for (size_t i = first; i < first + count; i++)
    mapped[i] = state;
}

static void change(unsigned *seed) {
  size_t first = rand_r(seed) % PAGES, count = 1 + rand_r(seed) % (PAGES - first);
  size_t other = 1 + rand_r(seed) % (PAGES - first);
  char *at = start + first * page;
  int kind = rand_r(seed) % 5;
  if (kind == 0) {
    CHECK(munmap(at, count * page) == 0);
    set(false, first, count);
  } else if (kind == 1) {
    CHECK(mmap(at, count * page, RW, ANONYMOUS | MAP_FIXED, -1, 0) == at);
    set(true, first, count);
  } else if (kind == 2) {
    int segment = shmget(IPC_PRIVATE, count * page, 0600);
    CHECK(shmat(segment, at, SHM_REMAP) == at && shmctl(segment, IPC_RMID, NULL) == 0);
    at[count * page - 1] = 1;
    CHECK(shmdt(at) == 0);
    set(false, first, count);
  } else if (!all_are(true, first, count)) {
    CHECK(munmap(at + 1, page) == -1);
  } else if (kind == 3 && mremap(at, count * page, other * page, 0) == at) {
    set(false, first, count);
    set(true, first, other);
  } else if (kind == 4) {
    CHECK(mremap(at, count * page, (size_t)1 << 46, MREMAP_MAYMOVE | 0x100) == MAP_FAILED);
  }
}

static void cut_and_refill(unsigned seed) {
  start = mmap(NULL, PAGES * page, RW, ANONYMOUS, -1, 0);
  set(true, 0, PAGES);
  for (int step = 0; step < 8; step++) {
    change(&seed);
    for (size_t i = 0; i < PAGES; i++)
      if (mapped[i])
        start[i * page + seed % page] = 1;
  }
  munmap(start, PAGES * page);
}

static void resize(unsigned seed) {
  size_t size = 1;
  char *p = mmap(NULL, size, RW, ANONYMOUS, -1, 0);
  for (int step = 0; step < 2000; step++) {
    size_t wanted = 1 + rand_r(&seed) % (PAGES * page);
    char *moved = mremap(p, size, wanted, rand_r(&seed) % 2 ? MREMAP_MAYMOVE : 0);
    if (moved != MAP_FAILED)
      p = moved, size = wanted;
    CHECK(exactRoom(p) == size);
  }
}

int main(void) {
  for (unsigned seed = 0; seed < 2000; seed++)
    cut_and_refill(seed);
  resize(1);
  return 0;
}
