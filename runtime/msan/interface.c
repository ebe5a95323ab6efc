// <sanitizer/msan_interface.h>, and the calls that clang adds to destructors.
#include "report/draft.h"
#include "shared/notices.h"
#include "uninitialized/examine.h"
#include "uninitialized/fills.h"
#include "uninitialized/uses.h"

#include <string.h>

static void poison(const volatile void *p, size_t size, enum scc_origin_kind kind, uintptr_t pc) {
  scc_make_unwritten((uintptr_t)p, size, scc_make_origin(kind, pc, size, 0, 0));
}

#define CALLER_PC ((uintptr_t)__builtin_return_address(0) - 1)

SCC_EXPORT void __msan_poison(const volatile void *p, size_t size) {
  poison(p, size, SCC_FROM_POISONING, CALLER_PC);
}

SCC_EXPORT void __msan_allocated_memory(const volatile void *p, size_t size) {
  if (scc_control.options.poison_in_malloc)
    poison(p, size, SCC_FROM_POISONING, CALLER_PC);
}

SCC_EXPORT void __msan_partial_poison(const volatile void *p, void *shadow, size_t size) {
  memcpy(scc_value_shadow((uintptr_t)p), shadow, size);
  scc_note_unwritten((uintptr_t)p, size,
                     scc_make_origin(SCC_FROM_POISONING, CALLER_PC, size, 0, 0));
}

SCC_EXPORT void __sanitizer_dtor_callback(const volatile void *p, size_t size) {
  if (scc_control.options.poison_in_dtor)
    poison(p, size, SCC_FROM_DESTRUCTOR, CALLER_PC);
}
SCC_EXPORT void __sanitizer_dtor_callback_fields(const volatile void *p, size_t size)
    __attribute__((alias("__sanitizer_dtor_callback")));

SCC_EXPORT void __sanitizer_dtor_callback_vptr(const volatile void *p) {
  if (scc_control.options.poison_in_dtor)
    poison(p, sizeof p, SCC_FROM_DESTRUCTOR, CALLER_PC);
}

SCC_EXPORT void __msan_unpoison(const volatile void *p, size_t size) {
  scc_note_written((const void *)p, size);
}

SCC_EXPORT void __msan_unpoison_string(const volatile char *text) {
  scc_note_written((const char *)text, strlen((const char *)text) + 1);
}

// Without its data, a copy of the shadow has only what is at `to` for a witness.
SCC_EXPORT void __msan_copy_shadow(const volatile void *to, const volatile void *from,
                                   size_t size) {
  const uint32_t origin = scc_examine((uintptr_t)from, size, 0, 0, CALLER_PC);
  memmove(scc_value_shadow((uintptr_t)to), scc_value_shadow((uintptr_t)from), size);
  scc_note_unwritten((uintptr_t)to, size, origin & ~SCC_IS_WITNESS);
}

SCC_EXPORT intptr_t __msan_test_shadow(const volatile void *p, size_t size) {
  const size_t written = scc_find_unwritten((const void *)p, size, CALLER_PC);
  return written == size ? -1 : (intptr_t)written;
}

SCC_EXPORT void __msan_check_mem_is_initialized(const volatile void *p, size_t size) {
  scc_require_written(&(struct scc_site){SCC_CALLER(), __func__, false}, (const void *)p, size,
                      SCC_IS_PASSED);
}

static void print_shadow(const volatile void *p, size_t size, uintptr_t pc) {
  scc_examine((uintptr_t)p, size, SCC_IS_COPIED, 0, pc);
  if (!scc_open_draft())
    return;
  for (size_t i = 0; i < size; i++)
    scc_print("%02x%s", *scc_value_shadow((uintptr_t)p + i),
              i % 32 == 31 || i + 1 == size ? "\n" : " ");
  scc_publish_note();
  scc_close_draft();
}

SCC_EXPORT void __msan_print_shadow(const volatile void *p, size_t size) {
  print_shadow(p, size, CALLER_PC);
}
SCC_EXPORT void __msan_dump_shadow(const volatile void *p, size_t size)
    __attribute__((alias("__msan_print_shadow")));

// Origins are given and taken without their flags and offsets.
static uint32_t plain(uint32_t origin) {
  return origin & ~SCC_ORIGIN_FLAGS & UINT32_MAX << SCC_ORIGIN_OFFSET_BITS;
}

SCC_EXPORT uint32_t __msan_get_origin(const volatile void *p) {
  return plain(scc_examine((uintptr_t)p, 1, SCC_IS_COPIED, 0, CALLER_PC));
}

SCC_EXPORT void __msan_set_origin(const volatile void *p, size_t size, uint32_t origin) {
  scc_examine((uintptr_t)p, size, 0, 0, CALLER_PC);
  scc_note_unwritten((uintptr_t)p, size,
                     plain(origin) & ~SCC_VARIABLE_ORIGIN ?: SCC_UNKNOWN_ORIGIN);
}

SCC_EXPORT int __msan_origin_is_descendant_or_same(uint32_t origin, uint32_t earlier) {
  return scc_is_same_maker(origin, earlier);
}

SCC_EXPORT int __msan_get_track_origins(void) { return scc_origin_tracking(); }

SCC_EXPORT uint32_t __msan_get_umr_origin(void) { return plain(scc_values.expected_origin); }

SCC_EXPORT void __msan_set_expect_umr(int expects) {
  const bool was_missed = scc_values.expects_use && !scc_values.expected_origin;
  scc_values.expects_use = expects;
  if (expects)
    scc_values.expected_origin = 0;
  else if (was_missed)
    SCC_FAIL("__msan_set_expect_umr: no uninitialised value was used");
}

SCC_EXPORT void __msan_set_keep_going(int goes_on) { scc_control.options.halt_on_error = !goes_on; }

SCC_EXPORT void __msan_set_death_callback(void (*callback)(void)) {
  scc_control.callbacks.on_death = callback;
}

static void mute(int change) {
  struct scc_thread_note *note = scc_own_thread_note();
  scc_values.was_muted = true;
  if (note)
    note->muted += change;
}

SCC_EXPORT void __msan_scoped_disable_interceptor_checks(void) { mute(1); }
SCC_EXPORT void __msan_scoped_enable_interceptor_checks(void) { mute(-1); }

// These have nothing to do. A function's arguments count as written unless its caller says otherwise,
// and a fiber's stack is like any other memory.
SCC_EXPORT int __msan_has_dynamic_component(void) { return 0; }
SCC_EXPORT void __msan_unpoison_param(size_t count) { (void)count; }
SCC_EXPORT void __msan_start_switch_fiber(const void *bottom, size_t size) {
  (void)bottom, (void)size;
}

SCC_EXPORT void __msan_finish_switch_fiber(const void **old_bottom, size_t *old_size) {
  const struct scc_range stack = scc_current_thread().stack;
  if (old_bottom) {
    *old_bottom = (const void *)stack.low;
    scc_note_written((const void *)old_bottom, sizeof *old_bottom);
  }
  if (old_size) {
    *old_size = stack.high - stack.low;
    scc_note_written(old_size, sizeof *old_size);
  }
}
