// Every replaceable operator new and delete, under their mangled names. All are weak.
//
// The standard defines most forms in terms of the plain ones, and a program that replaces some
// relies on that. So if any is replaced, ours behave as the C++ library's own would.
#include "foreign.h"
#include "heap.h"

#include <stdlib.h>

typedef void new_handler(void);
extern new_handler *get_new_handler(void) __asm__("_ZSt15get_new_handlerv");
extern _Noreturn void throw_bad_alloc(void) __asm__("_ZSt17__throw_bad_allocv");

// Defined in catch.S: calls `function(a, b)`, and turns an exception into a null pointer.
void *scc_call_or_null(void *function, size_t a, size_t b);

// X(function, mangled name, result, parameters)
#define OPERATORS(X)                                                                               \
  X(new_object, _Znwm, void *, (size_t size))                                                      \
  X(new_array, _Znam, void *, (size_t size))                                                       \
  X(new_aligned, _ZnwmSt11align_val_t, void *, (size_t size, size_t align))                        \
  X(new_aligned_array, _ZnamSt11align_val_t, void *, (size_t size, size_t align))                  \
  X(try_object, _ZnwmRKSt9nothrow_t, void *, (size_t size))                                        \
  X(try_array, _ZnamRKSt9nothrow_t, void *, (size_t size))                                         \
  X(try_aligned, _ZnwmSt11align_val_tRKSt9nothrow_t, void *, (size_t size, size_t align))          \
  X(try_aligned_array, _ZnamSt11align_val_tRKSt9nothrow_t, void *, (size_t size, size_t align))    \
  X(delete_object, _ZdlPv, void, (void *p))                                                        \
  X(delete_array, _ZdaPv, void, (void *p))                                                         \
  X(delete_sized, _ZdlPvm, void, (void *p, size_t size))                                           \
  X(delete_sized_array, _ZdaPvm, void, (void *p, size_t size))                                     \
  X(delete_aligned, _ZdlPvSt11align_val_t, void, (void *p, size_t align))                          \
  X(delete_aligned_array, _ZdaPvSt11align_val_t, void, (void *p, size_t align))                    \
  X(delete_sized_aligned, _ZdlPvmSt11align_val_t, void, (void *p, size_t size, size_t align))      \
  X(delete_sized_aligned_array, _ZdaPvmSt11align_val_t, void,                                      \
    (void *p, size_t size, size_t align))                                                          \
  X(undo_object, _ZdlPvRKSt9nothrow_t, void, (void *p))                                            \
  X(undo_array, _ZdaPvRKSt9nothrow_t, void, (void *p))                                             \
  X(undo_aligned, _ZdlPvSt11align_val_tRKSt9nothrow_t, void, (void *p, size_t align))              \
  X(undo_aligned_array, _ZdaPvSt11align_val_tRKSt9nothrow_t, void, (void *p, size_t align))

// `function` is the definition that the linker chose, and `own_function` is ours.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DECLARE(function, name, result, parameters)                                                \
  static result own_##function parameters;                                                         \
  SCC_EXPORT                                                                                       \
  __attribute__((weak, alias("own_" #function))) result function parameters __asm__(#name);
// NOLINTEND(bugprone-macro-parentheses)
OPERATORS(DECLARE)

static enum scc_heap_role role;

__attribute__((noinline, cold)) static bool decide_role(void) {
#define IS_OURS(function, ...) &&function == own_##function
  if (role == SCC_UNDECIDED) {
    bool ours = scc_heap_serves() && scc_malloc_is_ours() OPERATORS(IS_OURS) &&
                scc_libraries_see("_Znwm", (void *)new_object);
    role = ours ? SCC_SERVING : SCC_FORWARDING;
  }
  return role == SCC_SERVING;
}

static inline bool serves(void) { return SCC_LIKELY(role == SCC_SERVING) || decide_role(); }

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

static void *own_new_object(size_t size) { return allocate(size, 0, SCC_NEW, &SCC_CALLER()); }

static void *own_new_aligned(size_t size, size_t align) {
  return allocate(size, align, SCC_NEW, &SCC_CALLER());
}

static void *own_new_array(size_t size) {
  return serves() ? allocate(size, 0, SCC_NEW_ARRAY, &SCC_CALLER()) : new_object(size);
}

static void *own_new_aligned_array(size_t size, size_t align) {
  return serves() ? allocate(size, align, SCC_NEW_ARRAY, &SCC_CALLER()) : new_aligned(size, align);
}

static void *attempt(void *throwing_form, size_t size, size_t align, enum scc_allocator allocator,
                     const struct scc_frame *site) {
  void *p = serves() ? try_once(size, align, allocator, site) : 0;
  return p ? p : scc_call_or_null(throwing_form, size, align);
}

static void *own_try_object(size_t size) {
  return attempt((void *)new_object, size, 0, SCC_NEW, &SCC_CALLER());
}

static void *own_try_array(size_t size) {
  return attempt((void *)new_array, size, 0, SCC_NEW_ARRAY, &SCC_CALLER());
}

static void *own_try_aligned(size_t size, size_t align) {
  return attempt((void *)new_aligned, size, align, SCC_NEW, &SCC_CALLER());
}

static void *own_try_aligned_array(size_t size, size_t align) {
  return attempt((void *)new_aligned_array, size, align, SCC_NEW_ARRAY, &SCC_CALLER());
}

#define DELETE(allocator, size, otherwise)                                                         \
  if (serves())                                                                                    \
    scc_free(p, allocator, size, &SCC_CALLER());                                                   \
  else                                                                                             \
    otherwise

static void own_delete_object(void *p) { DELETE(SCC_NEW, SCC_UNSIZED, free(p)); }
static void own_delete_array(void *p) { DELETE(SCC_NEW_ARRAY, SCC_UNSIZED, delete_object(p)); }
static void own_delete_sized(void *p, size_t size) { DELETE(SCC_NEW, size, delete_object(p)); }
static void own_undo_object(void *p) { DELETE(SCC_NEW, SCC_UNSIZED, delete_object(p)); }
static void own_undo_array(void *p) { DELETE(SCC_NEW_ARRAY, SCC_UNSIZED, delete_array(p)); }

static void own_delete_sized_array(void *p, size_t size) {
  DELETE(SCC_NEW_ARRAY, size, delete_array(p));
}

static void own_delete_aligned(void *p, size_t align) {
  (void)align;
  DELETE(SCC_NEW, SCC_UNSIZED, free(p));
}

static void own_delete_aligned_array(void *p, size_t align) {
  DELETE(SCC_NEW_ARRAY, SCC_UNSIZED, delete_aligned(p, align));
}

static void own_delete_sized_aligned(void *p, size_t size, size_t align) {
  DELETE(SCC_NEW, size, delete_aligned(p, align));
}

static void own_delete_sized_aligned_array(void *p, size_t size, size_t align) {
  DELETE(SCC_NEW_ARRAY, size, delete_aligned_array(p, align));
}

static void own_undo_aligned(void *p, size_t align) {
  DELETE(SCC_NEW, SCC_UNSIZED, delete_aligned(p, align));
}

static void own_undo_aligned_array(void *p, size_t align) {
  DELETE(SCC_NEW_ARRAY, SCC_UNSIZED, delete_aligned_array(p, align));
}
