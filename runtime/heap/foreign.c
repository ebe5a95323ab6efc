#include "foreign.h"

#include "heap.h"
#include "lookup/lookup.h"
#include "slab.h"
#include "threads/threads.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>

// Weak, so that a static link pulls in neither the loader nor glibc's malloc.
#pragma weak dlsym
extern void *__libc_malloc(size_t) __attribute__((weak));
extern struct mallinfo __libc_mallinfo(void) __attribute__((weak));

enum scc_heap_role scc_heap_role;

// A static program may have dlsym all the same, but has no other allocator.
static bool is_dynamic(void) { return dlsym && __libc_malloc; }

static void *find_next(const char *name) { return is_dynamic() ? dlsym(RTLD_NEXT, name) : 0; }

bool scc_libraries_see(const char *name, const void *definition) {
  return !is_dynamic() || dlsym(RTLD_DEFAULT, name) == definition;
}

const struct scc_foreign_allocator *scc_foreign_allocator(void) {
  static struct scc_foreign_allocator next;
  if (!__atomic_load_n(&next.malloc, __ATOMIC_ACQUIRE)) {
    next.calloc = find_next("calloc");
    next.realloc = find_next("realloc");
    next.memalign = find_next("memalign");
    next.free = find_next("free");
    next.malloc_usable_size = find_next("malloc_usable_size");
    __atomic_store_n(&next.malloc, find_next("malloc"), __ATOMIC_RELEASE);
  }
  return &next;
}

bool scc_decide_heap_role(void) {
  if (scc_heap_role == SCC_UNDECIDED) {
    bool ours = (scc_malloc_is_ours() || !is_dynamic()) && scc_libraries_see("malloc", malloc) &&
                scc_libraries_see("free", free);
    scc_heap_role = ours ? SCC_SERVING : SCC_FORWARDING;
  }
  return scc_heap_role == SCC_SERVING;
}

bool scc_is_foreign_block(const void *p) {
  if (scc_in_slabs((uintptr_t)p) || (uintptr_t)p % sizeof p)
    return false;
  struct scc_object object;
  scc_describe((uintptr_t)p, &object);
  if (object.kind == SCC_HEAP || !scc_foreign_allocator()->malloc)
    return false;
  // Another library's allocator gets its memory by mmap, which we may have seen.
  if (scc_foreign_allocator()->malloc != __libc_malloc)
    return object.kind == SCC_NO_OBJECT || object.kind == SCC_MAPPING;
  // glibc's is only reached through RTLD_DEEPBIND or its inner names, so it has seldom been used.
  struct mallinfo usage = __libc_mallinfo();
  return object.kind == SCC_NO_OBJECT && (usage.arena || usage.hblks);
}

static void claim_allocation(uintptr_t start, scc_stack_id stack) {
  struct scc_object block;
  if (scc_find_block(start, &block) && block.start == start && block.state == SCC_LIVE) {
    block.allocated_at = stack;
    scc_update_block(&block);
  }
}

void scc_attach_heap(void) {
  if (scc_control.services.describe_slot)
    return;
  scc_control.services.thread_ended = scc_flush_thread_cache;
  scc_control.services.flag_slot = scc_flag_slot;
  scc_control.services.claim_allocation = claim_allocation;
  scc_control.services.describe_slot = scc_describe_slot;
}
