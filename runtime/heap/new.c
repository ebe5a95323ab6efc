// Every replaceable operator new and delete, under their mangled names. All are weak.
//
// The standard defines most forms in terms of the plain ones, and a program that replaces some
// relies on that. So if any is replaced, ours behave as the C++ library's own would.
#include "heap.h"
#include "operators.h"
#include "report/collector.h"
#include "role.h"
#include "shared/notices.h"

#include <stdlib.h>

typedef void new_handler(void);
extern new_handler *get_new_handler(void) __asm__("_ZSt15get_new_handlerv");
extern _Noreturn void throw_bad_alloc(void) __asm__("_ZSt17__throw_bad_allocv");

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DECLARE(function, name, result, parameters)                                                \
  static result our_##function parameters;                                                         \
  SCC_EXPORT                                                                                       \
  __attribute__((weak, alias("our_" #function))) result exported_##function parameters __asm__(    \
      #name);
// NOLINTEND(bugprone-macro-parentheses)
SCC_OPERATORS(DECLARE)

static enum scc_heap_role role;

__attribute__((noinline, cold)) bool scc_new_is_ours(void) {
#define IS_OURS(function, ...) &&scc_linked_operators.function == our_##function
  if (role == SCC_UNDECIDED) {
    bool ours = scc_heap_serves() && scc_malloc_is_ours() SCC_OPERATORS(IS_OURS);
    if (ours && !scc_libraries_see("_Znwm", (void *)scc_linked_operators.new_object)) {
      scc_warn_unchecked("new and delete are not matched", "the link hid our operator new",
                         "link without the version script");
      ours = false;
    }
    role = ours ? SCC_SERVING : SCC_FORWARDING;
  }
  return role == SCC_SERVING;
}

static inline bool serves(void) { return SCC_LIKELY(role == SCC_SERVING) || scc_new_is_ours(); }

static inline void *try_once(size_t size, size_t align, enum scc_allocator allocator,
                             const struct scc_frame *site) {
  if (serves())
    return align ? scc_allocate_aligned(size, align, allocator, site)
                 : scc_allocate(size, allocator, site);
  size = scc_max(size, 1);
  return align ? aligned_alloc(align, scc_max(scc_round_up(size, align), size)) : malloc(size);
}

static inline void *allocate(size_t size, size_t align, enum scc_allocator allocator,
                             const struct scc_frame *site) {
  void *p;
  while (SCC_UNLIKELY(!(p = try_once(size, align, allocator, site)))) {
    new_handler *handler = get_new_handler();
    if (!handler)
      throw_bad_alloc();
    handler();
  }
  return p;
}

static void *our_new_object(size_t size) { return allocate(size, 0, SCC_NEW, &SCC_CALLER()); }

static void *our_new_aligned(size_t size, size_t align) {
  return allocate(size, align, SCC_NEW, &SCC_CALLER());
}

static void *our_new_array(size_t size) {
  return serves() ? allocate(size, 0, SCC_NEW_ARRAY, &SCC_CALLER())
                  : scc_linked_operators.new_object(size);
}

static void *our_new_aligned_array(size_t size, size_t align) {
  return serves() ? allocate(size, align, SCC_NEW_ARRAY, &SCC_CALLER())
                  : scc_linked_operators.new_aligned(size, align);
}

static void *attempt(void *throwing_form, size_t size, size_t align, enum scc_allocator allocator,
                     const struct scc_frame *site) {
  void *p = serves() ? try_once(size, align, allocator, site) : 0;
  return p ? p : scc_call_or_null(throwing_form, size, align);
}

static void *our_try_object(size_t size) {
  return attempt((void *)scc_linked_operators.new_object, size, 0, SCC_NEW, &SCC_CALLER());
}

static void *our_try_array(size_t size) {
  return attempt((void *)scc_linked_operators.new_array, size, 0, SCC_NEW_ARRAY, &SCC_CALLER());
}

static void *our_try_aligned(size_t size, size_t align) {
  return attempt((void *)scc_linked_operators.new_aligned, size, align, SCC_NEW, &SCC_CALLER());
}

static void *our_try_aligned_array(size_t size, size_t align) {
  return attempt((void *)scc_linked_operators.new_aligned_array, size, align, SCC_NEW_ARRAY,
                 &SCC_CALLER());
}

#define DELETE(allocator, size, otherwise)                                                         \
  if (serves())                                                                                    \
    scc_free(p, allocator, size, &SCC_CALLER());                                                   \
  else                                                                                             \
    otherwise

#define DELETE_ALIGNED(allocator, size, otherwise)                                                 \
  if (serves())                                                                                    \
    scc_free_aligned(p, (struct scc_release){allocator, size, scc_extended_alignment(align)},      \
                     &SCC_CALLER());                                                               \
  else                                                                                             \
    otherwise

static void our_delete_object(void *p) { DELETE(SCC_NEW, SCC_UNSIZED, free(p)); }
static void our_delete_array(void *p) {
  DELETE(SCC_NEW_ARRAY, SCC_UNSIZED, scc_linked_operators.delete_object(p));
}
static void our_delete_sized(void *p, size_t size) {
  DELETE(SCC_NEW, size, scc_linked_operators.delete_object(p));
}
static void our_undo_object(void *p) {
  DELETE(SCC_NEW, SCC_UNSIZED, scc_linked_operators.delete_object(p));
}
static void our_undo_array(void *p) {
  DELETE(SCC_NEW_ARRAY, SCC_UNSIZED, scc_linked_operators.delete_array(p));
}

static void our_delete_sized_array(void *p, size_t size) {
  DELETE(SCC_NEW_ARRAY, size, scc_linked_operators.delete_array(p));
}

static void our_delete_aligned(void *p, size_t align) {
  DELETE_ALIGNED(SCC_NEW, SCC_UNSIZED, free(p));
}

static void our_delete_aligned_array(void *p, size_t align) {
  DELETE_ALIGNED(SCC_NEW_ARRAY, SCC_UNSIZED, scc_linked_operators.delete_aligned(p, align));
}

static void our_delete_sized_aligned(void *p, size_t size, size_t align) {
  DELETE_ALIGNED(SCC_NEW, size, scc_linked_operators.delete_aligned(p, align));
}

static void our_delete_sized_aligned_array(void *p, size_t size, size_t align) {
  DELETE_ALIGNED(SCC_NEW_ARRAY, size, scc_linked_operators.delete_aligned_array(p, align));
}

static void our_undo_aligned(void *p, size_t align) {
  DELETE_ALIGNED(SCC_NEW, SCC_UNSIZED, scc_linked_operators.delete_aligned(p, align));
}

static void our_undo_aligned_array(void *p, size_t align) {
  DELETE_ALIGNED(SCC_NEW_ARRAY, SCC_UNSIZED, scc_linked_operators.delete_aligned_array(p, align));
}
