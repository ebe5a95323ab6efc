// The replaceable forms of operator new and delete, and which definition of each the program has.
#ifndef SCC_OPERATORS_H
#define SCC_OPERATORS_H

#include <stddef.h>

// X(function, mangled name, result, parameters)
#define SCC_OPERATORS(X)                                                                           \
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

// The definitions that the linker chose, which are ours unless the program has replaced them.
extern const struct scc_operators {
#define SCC_OPERATOR_FIELD(function, name, result, parameters)                                     \
  result(*function) parameters; // NOLINT(bugprone-macro-parentheses)
  SCC_OPERATORS(SCC_OPERATOR_FIELD)
} scc_linked_operators;

// Calls a throwing operator new, and turns its exception into a null pointer. A form that takes no
// alignment ignores the second argument.
void *scc_call_or_null(void *operator_new, size_t size, size_t align);

#endif
