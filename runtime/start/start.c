// Reserves the shadow before any checked code runs. That is during relocation, so everything up to
// scc_start uses raw system calls and no pointer in static data.
#include "start.h"
#include "objects/memory_locks.h"
#include "option_table.h"
#include "shared/control.h"
#include "shared/shadow.h"
#include "versions.h"

#include <errno.h>
#include <scc/stamp.h>

static bool is_mapped(uintptr_t low, uintptr_t high) {
  return scc_syscall(SYS_msync, low, high - low, MS_ASYNC) == 0;
}

// A library may be relocated before the sanitizer of its host has started.
__attribute__((weak, visibility("default"))) void __asan_init(void);

static _Noreturn void die_beside_sanitizer(void) {
  scc_die("the shadow's addresses are taken, as in a process that runs AddressSanitizer or "
          "another sanitizer; build all of its sanitized parts with scc-clang");
}

// The break follows the program's image. Without PIE that starts at 4 MiB, so it can reach the shadow.
static void check_for_image_at(uintptr_t address) {
  uintptr_t program_break = (uintptr_t)scc_syscall(SYS_brk, 0);
  bool is_images_shadow = address < (uintptr_t)scc_entry_address(SCC_SHADOW_OFFSET);
  if (is_images_shadow && address < program_break && program_break < SCC_RESERVED_END)
    scc_die("this program's own data reaches beyond 2 GiB, where it is in the way of the shadow; "
            "build it as a PIE, with -fPIE -pie");
}

// A host may have called mlockall(MCL_FUTURE) before it opened us. Locked pages cannot be discarded.
static bool are_new_mappings_locked(void) {
  long page = scc_map(0, SCC_PAGE, 0);
  bool locked = !scc_failed(page) && !scc_discard((uintptr_t)page, SCC_PAGE);
  scc_syscall(SYS_munmap, page, SCC_PAGE);
  return locked;
}

// Rotations that add up to nothing are how a program speaks to Valgrind, which answers in rdx.
static bool runs_under_valgrind(void) {
  enum { RUNNING_ON_VALGRIND = 0x1001 };
  uint64_t request = RUNNING_ON_VALGRIND, answer = 0;
  __asm__ volatile(
      "rol $3, %%rdi; rol $13, %%rdi; rol $61, %%rdi; rol $51, %%rdi; xchg %%rbx, %%rbx"
      : "+d"(answer)
      : "a"(&request)
      : "cc", "memory");
  return answer;
}

static long map_untouched(uintptr_t low, uintptr_t high, bool avoid_lock) {
  const int flags = MAP_FIXED_NOREPLACE | MAP_NORESERVE;
  long result =
      avoid_lock ? scc_map_unlocked(low, high - low, flags) : scc_map(low, high - low, flags);
  if (result == (long)low) {
    scc_syscall(SYS_madvise, low, high - low, MADV_DONTDUMP);
    scc_syscall(SYS_madvise, low, high - low, MADV_NOHUGEPAGE);
  }
  return result;
}

// Maps all of [low, high) that is free, and widens `intruders` over the rest.
static void reserve(uintptr_t low, uintptr_t high, bool avoid_lock, struct scc_range *intruders) {
  long result = map_untouched(low, high, avoid_lock);
  if (result == (long)low)
    return;
  if (runs_under_valgrind())
    scc_die("Valgrind leaves no room for the shadow; run this program without it, since it checks "
            "itself, or build it with plain clang");
  if (result != -EEXIST && !(avoid_lock && result == -ENOMEM && high - low > SCC_PAGE))
    scc_die("cannot reserve address space for the shadow; remove the limit with `ulimit -v "
            "unlimited` (and `ulimit -d`), and set vm.overcommit_memory to 0 or 1");
  if (high - low == SCC_PAGE || is_mapped(low, high)) {
    check_for_image_at(low);
    if (low == SCC_SHADOW_OFFSET || high > SCC_LOCKS_ADDRESS)
      die_beside_sanitizer();
    intruders->low = intruders->high ? intruders->low : low;
    intruders->high = high;
    return;
  }
  uintptr_t middle = scc_round_down(low + (high - low) / 2, SCC_PAGE);
  reserve(low, middle, avoid_lock, intruders);
  reserve(middle, high, avoid_lock, intruders);
}

static void join_process(void) {
  scc_refuse_stale_objects();
  uint64_t magic = 0;
  if (is_mapped(SCC_CONTROL_ADDRESS, SCC_CONTROL_ADDRESS + SCC_PAGE)) {
    if (!scc_read_safely(&magic, SCC_CONTROL_ADDRESS, sizeof magic) || magic != SCC_CONTROL_MAGIC)
      scc_die("the runtime's control block is taken by another tool; run without that tool");
    scc_refuse_other_runtime();
    return;
  }
  if (__asan_init)
    die_beside_sanitizer();
  struct scc_range intruders = {0, 0};
  reserve(SCC_SHADOW_OFFSET, SCC_RESERVED_END, are_new_mappings_locked(), &intruders);
  scc_syscall(SYS_madvise, SCC_LOCKS_ADDRESS, SCC_PAGE, MADV_WIPEONFORK);
  scc_control.intruders = intruders;
  scc_default_options(&scc_control.options);
  scc_control.stamp = SCC_STAMP;
  scc_control.creator = (uintptr_t)__scc_init;
  scc_control.magic = SCC_CONTROL_MAGIC;
}

bool scc_reserve_exactly(struct scc_range range) {
  return map_untouched(range.low, range.high, are_new_mappings_locked()) == (long)range.low;
}

void __scc_init(void) {
  static bool done;
  if (done)
    return;
  done = true;
  join_process();
  if (scc_is_linked(scc_start_values))
    scc_start_values();
}

// The linker's bounds of this module's section.
SCC_OPTIONAL extern const struct scc_compiled_give_up __start_scc_give_ups[], __stop_scc_give_ups[];

static void count_compiled_give_ups(void) {
  for (const struct scc_compiled_give_up *each = __start_scc_give_ups; each < __stop_scc_give_ups;
       each++)
    scc_control.give_ups[each->reason] += each->count;
}

void scc_start(char **environment) {
  scc_skip_interceptors();
  if (scc_control.constructors_started)
    return;
  scc_control.constructors_started = true;
  scc_choose_fill();
  scc_load_options(environment);
}

typedef void constructor(int argc, char **argv, char **environment);

static void construct(int argc, char **argv, char **environment) {
  (void)argc;
  (void)argv;
  scc_start(environment);
  count_compiled_give_ups();
  scc_announce_module();
  scc_start_globals();
}

// An ifunc resolver is the first code to run, in dynamic and static links alike. Its result is a
// constructor, which also keeps it from being collected as unused.
__attribute__((used)) static constructor *resolve_constructor(void) {
  __scc_init();
  return construct;
}

__attribute__((visibility("hidden"),
               ifunc("resolve_constructor"))) constructor scc_first_constructor;
__attribute__((used, section(".init_array.00000"))) static constructor *const constructor_slot =
    scc_first_constructor;
