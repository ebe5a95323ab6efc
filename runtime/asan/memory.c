// Poisoning, container annotations and questions about addresses.
#include "interface.h"

#include "check/check.h"
#include "lookup/frames.h"
#include "lookup/lookup.h"
#include "poisoning.h"
#include "report/draft.h"
#include "report/wording.h"
#include "stacks/depot.h"

#include <stdio.h>
#include <string.h>

SCC_INTERFACE void __asan_poison_memory_region(const volatile void *p, size_t size) {
  if (!scc_workspace.has_other_poison)
    scc_workspace.has_other_poison = true;
  if (scc_control.options.allow_user_poisoning)
    scc_poison((uintptr_t)p, size);
}

SCC_INTERFACE void __asan_unpoison_memory_region(const volatile void *p, size_t size) {
  if (scc_control.options.allow_user_poisoning)
    scc_unpoison((uintptr_t)p, size);
}

// An unconfirmed local may be stale, and programs assert on a no.
__attribute__((noinline)) static size_t room_at(const volatile void *p) {
  struct scc_object object;
  scc_describe((uintptr_t)p, &object);
  if (object.unconfirmed && !scc_confirm_local(&object, (uintptr_t)p, &SCC_CALLER()))
    return SCC_ADDRESS_LIMIT;
  // To ASan, which knows no such objects, the bytes after these are as good as any.
  if ((object.kind == SCC_MAPPING || object.kind == SCC_ARGV) &&
      !scc_contains(&object, (uintptr_t)p))
    return 1;
  return scc_room((const void *)p);
}

SCC_INTERFACE int __asan_address_is_poisoned(const volatile void *p) { return !room_at(p); }

SCC_INTERFACE void *__asan_region_is_poisoned(void *p, size_t size) {
  for (size_t done = 0, room; done < size; done += room)
    if (!(room = room_at((char *)p + done)))
      return (char *)p + done;
  return 0;
}

// Calls `change` for the parts of `range` that are not in `kept`.
static inline void change_outside(void (*change)(uintptr_t, size_t), struct scc_range range,
                                  struct scc_range kept) {
  if (range.low < kept.low)
    change(range.low, scc_min(range.high, kept.low) - range.low);
  if (range.high > kept.high)
    change(scc_max(range.low, kept.high), range.high - scc_max(range.low, kept.high));
}

// Moves the poisoned parts of a container's storage from outside `old` to outside `new`.
static void move_bounds(uintptr_t storage, struct scc_range old, struct scc_range new) {
  if (!scc_control.options.detect_container_overflow)
    return;
  if (*scc_container_slot(storage) != storage) {
    *scc_container_slot(storage) = storage;
    scc_workspace.has_container = true;
  }
  change_outside(scc_poison, old, new);
  change_outside(scc_unpoison, new, old);
}

static struct scc_range range_of(const void *low, const void *high) {
  return (struct scc_range){(uintptr_t)low, (uintptr_t)high};
}

SCC_INTERFACE void __sanitizer_annotate_contiguous_container(const void *start, const void *end,
                                                             const void *old_middle,
                                                             const void *new_middle) {
  (void)end;
  move_bounds((uintptr_t)start, range_of(start, old_middle), range_of(start, new_middle));
}

SCC_INTERFACE void
__sanitizer_annotate_double_ended_contiguous_container(const void *start, const void *end,
                                                       const void *old_low, const void *old_high,
                                                       const void *new_low, const void *new_high) {
  (void)end;
  move_bounds((uintptr_t)start, range_of(old_low, old_high), range_of(new_low, new_high));
}

SCC_INTERFACE void __sanitizer_copy_contiguous_container_annotations(const void *from,
                                                                     const void *from_end,
                                                                     const void *to,
                                                                     const void *to_end) {
  (void)to_end;
  if (!scc_control.options.detect_container_overflow)
    return;
  // The two may overlap, so this goes in the direction that memmove would.
  size_t size = (uintptr_t)from_end - (uintptr_t)from;
  bool backwards = (uintptr_t)to - (uintptr_t)from < size;
  for (size_t done = 0, length; done < size; done += length) {
    size_t offset = backwards ? size - 1 - done : done;
    size_t room = room_at((const char *)from + offset);
    length = backwards ? 1 : scc_min(scc_max(room, 1), size - done);
    (room ? scc_unpoison : scc_poison)((uintptr_t)to + offset, length);
  }
}

static const void *first_clean(const char *p, const char *end) {
  while (p < end && !room_at(p))
    p++;
  return p < end ? p : 0;
}

SCC_INTERFACE const void *
__sanitizer_double_ended_contiguous_container_find_bad_address(const void *start, const void *low,
                                                               const void *high, const void *end) {
  struct scc_object object;
  scc_describe((uintptr_t)start, &object);
  // Poison does not stick to unknown memory.
  if (object.kind == SCC_NO_OBJECT || !scc_control.options.detect_container_overflow)
    return 0;
  const void *bad = first_clean(start, low);
  bad = bad ? bad : __asan_region_is_poisoned((void *)low, (uintptr_t)high - (uintptr_t)low);
  return bad ? bad : first_clean(high, end);
}

SCC_INTERFACE const void *__sanitizer_contiguous_container_find_bad_address(const void *start,
                                                                            const void *middle,
                                                                            const void *end) {
  return __sanitizer_double_ended_contiguous_container_find_bad_address(start, start, middle, end);
}

SCC_INTERFACE int __sanitizer_verify_contiguous_container(const void *start, const void *middle,
                                                          const void *end) {
  return !__sanitizer_contiguous_container_find_bad_address(start, middle, end);
}

SCC_INTERFACE int __sanitizer_verify_double_ended_contiguous_container(const void *start,
                                                                       const void *low,
                                                                       const void *high,
                                                                       const void *end) {
  return !__sanitizer_double_ended_contiguous_container_find_bad_address(start, low, high, end);
}

__attribute__((noinline)) static struct scc_object describe(const void *p) {
  struct scc_object object;
  scc_describe((uintptr_t)p, &object);
  if (object.unconfirmed && !scc_confirm_local(&object, (uintptr_t)p, &SCC_CALLER()))
    object = (struct scc_object){.kind = SCC_NO_OBJECT};
  return object;
}

SCC_INTERFACE const char *__asan_locate_address(void *p, char *name, size_t name_size, void **start,
                                                size_t *size) {
  struct scc_object object = describe(p);
  if (name)
    snprintf(name, name_size, "%s", object.name ? object.name : "");
  if (start)
    *start = (void *)object.start;
  if (size)
    *size = object.size == SCC_SIZE_FORGOTTEN ? 0 : object.size;
  // To ASan the arguments are part of the stack, and other memory is what no block holds.
  if (object.kind == SCC_STACK || object.kind == SCC_ARGV)
    return "stack";
  if (object.kind == SCC_GLOBAL)
    return "global";
  return object.kind == SCC_HEAP || object.kind == SCC_POOLED ? "heap" : "heap-invalid";
}

SCC_INTERFACE void __asan_describe_address(void *p) {
  struct scc_object object = describe(p);
  if (!scc_open_draft())
    return;
  scc_print_address((uintptr_t)p, &object);
  scc_print_origins(&object);
  scc_explain_draft();
  scc_publish_note();
  scc_close_draft();
}

static size_t copy_stack(scc_stack_id id, void **trace, size_t size, int *thread) {
  const struct scc_stack *stack = scc_stack_by_id(id);
  if (!stack)
    return 0;
  size = scc_min(size, stack->depth);
  for (size_t i = 0; i < size; i++)
    trace[i] = (void *)(stack->pcs[i] - 1);
  if (thread)
    *thread = (int)stack->thread;
  return size;
}

SCC_INTERFACE size_t __asan_get_alloc_stack(void *p, void **trace, size_t size, int *thread) {
  return copy_stack(describe(p).allocated_at, trace, size, thread);
}

SCC_INTERFACE size_t __asan_get_free_stack(void *p, void **trace, size_t size, int *thread) {
  return copy_stack(describe(p).freed_at, trace, size, thread);
}

SCC_INTERFACE int __asan_update_allocation_context(void *p) {
  struct scc_object object = describe(p);
  if (object.kind != SCC_HEAP || !scc_is_live(&object) || !scc_control.services.claim_allocation)
    return 0;
  scc_control.services.claim_allocation(object.start, scc_record_own_stack(&SCC_CALLER()));
  return 1;
}

#define UNALIGNED(bits)                                                                            \
  SCC_INTERFACE uint##bits##_t __sanitizer_unaligned_load##bits(const void *p) {                   \
    uint##bits##_t value;                                                                          \
    scc_check(&(struct scc_site){.frame = SCC_CALLER()}, p, p, sizeof value, SCC_READ);            \
    memcpy(&value, p, sizeof value);                                                               \
    return value;                                                                                  \
  }                                                                                                \
  SCC_INTERFACE void __sanitizer_unaligned_store##bits(void *p, uint##bits##_t value) {            \
    scc_check(&(struct scc_site){.frame = SCC_CALLER()}, p, p, sizeof value, SCC_WRITE);           \
    memcpy(p, &value, sizeof value);                                                               \
  }
UNALIGNED(16)
UNALIGNED(32)
UNALIGNED(64)
