// Reserves the value shadow. It takes all of the address space but the parts where Linux and our heap put
// the program's memory, so that the kernel can place nothing that would have no shadow.
#include "start/start.h"
#include "shared/notices.h"
#include "state.h"
#include "uninitialized/values.h"

#include <pthread.h>
#include <sys/personality.h>

extern void *__libc_stack_end;

// Some systems spread mappings more widely than the shadow allows, but only by randomisation.
static void restart_without_randomisation(void) {
  const long persona = scc_syscall(SYS_personality, 0xffffffff);
  if (!scc_is_linked(&scc_has_process_part) || scc_control.constructors_started ||
      scc_failed(persona) || persona & ADDR_NO_RANDOMIZE ||
      scc_failed(scc_syscall(SYS_personality, persona | ADDR_NO_RANDOMIZE)))
    return;
  // The kernel has left argc, argv and the environment there, one after the other.
  const long *count = __libc_stack_end;
  scc_syscall(SYS_execve, "/proc/self/exe", count + 1, count + *count + 2);
}

static void reserve(struct scc_range area) {
  if (scc_reserve_exactly(area))
    return;
  restart_without_randomisation();
  SCC_FAIL("the addresses for the shadow of uninitialised values are taken; run the program with "
           "`setarch -R`, or set vm.mmap_rnd_bits to 28");
}

void scc_start_values(void) {
  if (scc_control.tracks_values)
    return;
  static const struct scc_range areas[] = {SCC_VALUE_AREAS};
  for (size_t i = 0; i < sizeof areas / sizeof *areas; i++)
    reserve(areas[i]);
  scc_control.tracks_values = true;
}

__attribute__((target("general-regs-only"))) void scc_seed_salt(void) {
  scc_call_state.salt =
      (__builtin_ia32_rdtsc() ^ (uintptr_t)&scc_call_state << 20) * 0xd6e8feb86659fd93;
  scc_call_state.salt ^= scc_call_state.salt >> 32;
}

// LLVM's pass has each file call this. A forked child must not fill its memory as its parent does.
SCC_EXPORT void __msan_init(void) {
  static bool is_done;
  if (!is_done)
    pthread_atfork(0, 0, scc_seed_salt);
  is_done = true;
}
