// All of <malloc.h>, with glibc's behaviour at the edges. If any name were missing, a static link
// would pull in glibc's allocator for it and collide. All are weak, so a program's own wins.
#include "heap.h"
#include "misuse.h"
#include "role.h"
#include "shared/control.h"

#include <errno.h>
#include <gnu/libc-version.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

static void *or_no_memory(void *p) {
  if (SCC_UNLIKELY(!p))
    errno = ENOMEM;
  return p;
}

// For the functions other than malloc, which is what a leak's suppression takes a block to be from.
static void *result_of(const char *function, void *p) {
  return SCC_UNLIKELY(scc_control.options.detect_leaks && p) ? scc_name_allocator(p, function)
                                                             : or_no_memory(p);
}

static void *our_malloc(size_t size) {
  if (!scc_heap_serves())
    return scc_next_allocator()->malloc(size);
  return or_no_memory(scc_allocate(size, SCC_MALLOC, &SCC_CALLER()));
}

static void our_free(void *p) {
  if (scc_heap_serves())
    scc_free(p, SCC_MALLOC, SCC_UNSIZED, &SCC_CALLER());
  else
    scc_next_allocator()->free(p);
}

SCC_REPLACES void *malloc(size_t size) __attribute__((alias("our_malloc")));
SCC_REPLACES void free(void *p) __attribute__((alias("our_free")));

// The program's own free is to get the block, if it has one.
static void free_with_size(void *p, size_t size, const struct scc_frame *site) {
  if (scc_heap_serves() && scc_malloc_is_ours())
    scc_free(p, SCC_MALLOC, size, site);
  else
    free(p);
}

// C23's, which glibc has from 2.43 on.
SCC_REPLACES void free_sized(void *p, size_t size) { free_with_size(p, size, &SCC_CALLER()); }

SCC_REPLACES void free_aligned_sized(void *p, size_t alignment, size_t size) {
  (void)alignment;
  free_with_size(p, size, &SCC_CALLER());
}

bool scc_malloc_is_ours(void) { return malloc == our_malloc && free == our_free; }

SCC_REPLACES void *calloc(size_t count, size_t size) {
  size_t total;
  if (!scc_heap_serves())
    return scc_next_allocator()->calloc(count, size);
  if (__builtin_mul_overflow(count, size, &total))
    return or_no_memory(
        scc_reject_allocation(SCC_SIZE_OVERFLOW, "calloc", size, count, &SCC_CALLER()));
  return result_of("calloc", scc_allocate_zeroed(total, &SCC_CALLER()));
}

static void *reallocate(void *p, size_t size, const struct scc_frame *site) {
  if (!p)
    return result_of("realloc", scc_allocate(size, SCC_MALLOC, site));
  if (size || !scc_control.options.allocator_frees_and_returns_null_on_realloc_zero)
    return result_of("realloc", scc_reallocate(p, size, site));
  scc_free(p, SCC_MALLOC, SCC_UNSIZED, site);
  return 0;
}

SCC_REPLACES void *realloc(void *p, size_t size) {
  if (!scc_heap_serves())
    return scc_next_allocator()->realloc(p, size);
  return reallocate(p, size, &SCC_CALLER());
}

SCC_REPLACES void *reallocarray(void *p, size_t count, size_t size) {
  size_t total;
  if (__builtin_mul_overflow(count, size, &total))
    return or_no_memory(
        scc_reject_allocation(SCC_SIZE_OVERFLOW, "reallocarray", size, count, &SCC_CALLER()));
  // glibc's calls whichever realloc the program has.
  return scc_heap_serves() && scc_malloc_is_ours() ? reallocate(p, total, &SCC_CALLER())
                                                   : realloc(p, total);
}

static bool is_power_of_two(size_t number) { return number && !(number & (number - 1)); }

// Like glibc's memalign, rounds an alignment up to a power of two.
static void *allocate_aligned(const char *function, size_t alignment, size_t size,
                              const struct scc_frame *site) {
  if (!scc_heap_serves())
    return scc_next_allocator()->memalign(alignment, size);
  if (!is_power_of_two(alignment))
    scc_reject_allocation(SCC_BAD_ALIGNMENT, function, size, alignment, site);
  if (alignment > SIZE_MAX / 2 + 1) {
    errno = EINVAL;
    return 0;
  }
  size_t power = 1;
  while (power < alignment)
    power *= 2;
  return result_of(function, scc_allocate_aligned(size, power, SCC_MALLOC, site));
}

SCC_REPLACES void *memalign(size_t alignment, size_t size) {
  return allocate_aligned(__func__, alignment, size, &SCC_CALLER());
}

// Until 2.38, glibc's aligned_alloc was another name for its memalign.
static bool refuses_odd_alignments(void) { return strverscmp(gnu_get_libc_version(), "2.38") >= 0; }

SCC_REPLACES void *aligned_alloc(size_t alignment, size_t size) {
  if (!is_power_of_two(alignment) && refuses_odd_alignments()) {
    scc_reject_allocation(SCC_BAD_ALIGNMENT, __func__, size, alignment, &SCC_CALLER());
    errno = EINVAL;
    return 0;
  }
  return allocate_aligned(__func__, alignment, size, &SCC_CALLER());
}

SCC_REPLACES int posix_memalign(void **result, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || !is_power_of_two(alignment)) {
    scc_reject_allocation(SCC_BAD_ALIGNMENT, __func__, size, alignment, &SCC_CALLER());
    return EINVAL;
  }
  void *p = allocate_aligned(__func__, alignment, size, &SCC_CALLER());
  if (!p)
    return ENOMEM;
  *result = p;
  return 0;
}

SCC_REPLACES void *valloc(size_t size) {
  return allocate_aligned(__func__, SCC_PAGE, size, &SCC_CALLER());
}

SCC_REPLACES void *pvalloc(size_t size) {
  size_t whole_pages = scc_max(scc_round_up(size, SCC_PAGE), size); // Rounding may wrap.
  return allocate_aligned(__func__, SCC_PAGE, whole_pages, &SCC_CALLER());
}

// The size asked for and no more, so that what is usable is also what is checked.
SCC_REPLACES size_t malloc_usable_size(void *p) {
  if (p && (!scc_heap_serves() || scc_is_next_allocators(p)))
    return scc_next_allocator()->malloc_usable_size(p);
  return scc_vet_usable_size(p, &SCC_CALLER());
}
