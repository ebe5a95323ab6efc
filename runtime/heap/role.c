#include "role.h"

#include "heap.h"
#include "lookup/lookup.h"
#include "quarantine/sweep.h"
#include "report/collector.h"
#include "shared/notices.h"
#include "slab.h"
#include "threads/threads.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>

// Weak, so that a static link pulls in neither the loader nor glibc's malloc.
#pragma weak dlsym
extern void *__libc_malloc(size_t) __attribute__((weak));
extern struct mallinfo __libc_mallinfo(void) __attribute__((weak));

#pragma weak scc_new_is_ours // A C program has none.

SCC_OPTIONAL extern const char __scc_has_whole_cxx_library[]; // The driver defines it.

enum scc_heap_role scc_heap_role;

// A static program may have dlsym all the same, but has no other allocator.
static bool is_dynamic(void) { return dlsym && __libc_malloc; }

static void *find_next(const char *name) { return is_dynamic() ? dlsym(RTLD_NEXT, name) : 0; }

bool scc_libraries_see(const char *name, const void *definition) {
  return !is_dynamic() || dlsym(RTLD_DEFAULT, name) == definition;
}

const struct scc_next_allocator *scc_next_allocator(void) {
  static struct scc_next_allocator next;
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

#ifdef SCC_PRELOADED
// Comparing addresses will not do here. If a host that is not position-independent takes the address
// of free, then its own stub is that address for everyone. So this asks where a call ends up.
static bool gets_all_calls(void) {
  static _Thread_local volatile bool is_asking, was_reached;
  void (*volatile process_free)(void *) = free;
  if (is_asking)
    return was_reached = true;
  is_asking = true;
  process_free(0);
  is_asking = false;
  return was_reached;
}
#else
static bool gets_all_calls(void) {
  return !is_dynamic() || (scc_malloc_is_ours() && scc_libraries_see("malloc", malloc) &&
                           scc_libraries_see("free", free));
}
#endif

bool scc_decide_heap_role(void) {
  if (scc_heap_role == SCC_UNDECIDED)
    scc_heap_role = gets_all_calls() ? SCC_SERVING : SCC_FORWARDING;
  return scc_heap_role == SCC_SERVING;
}

void scc_announce_heap(void) {
#ifdef SCC_PRELOADED
  if (!scc_heap_serves())
    scc_warn_of_unchecked_heap("the program or an earlier preloaded library has its own malloc",
                               "preload libscc-preload.so first, or build with -fscc-heap=system");
#else
  if (!scc_malloc_is_ours())
    scc_warn_of_unchecked_heap("the program has its own malloc",
                               "link without that allocator, or build with -fscc-heap=system");
  else if (!scc_heap_serves())
    scc_warn_of_unchecked_heap("the link hid or replaced our malloc",
                               "let it export ours, or build with -fscc-heap=system");
#endif
  if (scc_is_linked(__scc_has_whole_cxx_library) && scc_new_is_ours && !scc_new_is_ours())
    scc_warn_unchecked("new and delete are not matched", "the C++ library's operators replace ours",
                       "link it without --whole-archive");
  if (!scc_control.options.verbosity)
    return;
  SCC_SAY("malloc: ",
          scc_heap_serves() ? "scc-clang's, checked" : "another allocator's, unchecked");
  if (scc_new_is_ours)
    SCC_SAY("operator new: ", scc_new_is_ours() ? "scc-clang's, checked"
                                                : "the program's, so a wrong delete is not found");
}

bool scc_is_next_allocators(const void *p) {
  if (scc_in_slabs((uintptr_t)p) || (uintptr_t)p % sizeof p)
    return false;
  struct scc_object object;
  scc_describe((uintptr_t)p, &object);
  if (object.kind == SCC_HEAP || !scc_next_allocator()->malloc)
    return false;
  // Another library's allocator gets its memory by mmap, which we may have seen.
  if (scc_next_allocator()->malloc != __libc_malloc)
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
  scc_control.services.find_dangling_pointer = scc_find_dangling_pointer;
  scc_control.services.flag_slot = scc_flag_slot;
  scc_control.services.claim_allocation = claim_allocation;
  scc_control.services.describe_slot = scc_describe_slot;
}
