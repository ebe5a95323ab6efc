#include "unwind.h"

#include "base/sys.h"
#include "frame_table.h"

#include <ucontext.h>

uintptr_t scc_function_start(uintptr_t pc) { return scc_find_frame_rules(pc, 0); }

// A handler returns to `mov $SYS_rt_sigreturn, %rax; syscall`.
static bool is_signal_return(uintptr_t pc) {
  uint64_t code = 0;
  return scc_read_safely(&code, pc, sizeof code) && code == 0x0f0000000fc0c748;
}

static bool leave_signal_frame(struct scc_cursor *cursor) {
  // The stack pointer may fall here, so nothing else keeps a wrecked stack from being walked forever.
  enum { MOST_SIGNALS = 64 };
  gregset_t r;
  if (cursor->signals == MOST_SIGNALS ||
      !scc_read_safely(r, cursor->frame.sp + offsetof(ucontext_t, uc_mcontext.gregs), sizeof r))
    return false;
  *cursor =
      (struct scc_cursor){.frame = {r[REG_RIP], r[REG_RSP], r[REG_RBP]},
                          .preserved = {r[REG_RBX], r[REG_R12], r[REG_R13], r[REG_R14], r[REG_R15]},
                          .knows_preserved = true,
                          .interrupted = true,
                          .signals = cursor->signals + 1};
  return true;
}

static bool restore(uintptr_t *value, uintptr_t sp, int32_t offset) {
  return offset == SCC_UNCHANGED || offset == SCC_LOST ||
         scc_read_safely(value, sp + (uintptr_t)(intptr_t)offset, sizeof *value);
}

static struct scc_frame_rules guess_rules(const struct scc_cursor *cursor) {
  char byte;
  // A call through a bad pointer faults before there is a frame.
  if (cursor->interrupted && !scc_read_safely(&byte, cursor->frame.pc, 1))
    return (struct scc_frame_rules){SCC_RSP, 8, {[SCC_RIP] = -8}};
  return (struct scc_frame_rules){SCC_RBP, 16, {[SCC_RBP] = -16, [SCC_RIP] = -8}};
}

// Returns false if the rules are a guess.
static bool find_rules(const struct scc_cursor *cursor, struct scc_frame_rules *rules) {
  if (scc_find_frame_rules(cursor->frame.pc - !cursor->interrupted, rules) &&
      (rules->base_register == SCC_RSP || rules->base_register == SCC_RBP))
    return true;
  *rules = guess_rules(cursor);
  return false;
}

static uintptr_t caller_sp(const struct scc_frame *frame, const struct scc_frame_rules *rules) {
  return (rules->base_register == SCC_RSP ? frame->sp : frame->fp) + (uintptr_t)rules->base_offset;
}

uintptr_t scc_frame_end(const struct scc_cursor *cursor) {
  struct scc_frame_rules rules;
  char byte;
  if (is_signal_return(cursor->frame.pc))
    return 0;
  // A guess takes rbp for a frame pointer, which it may not be.
  bool is_sound = find_rules(cursor, &rules) ||
                  scc_read_safely(&byte, caller_sp(&cursor->frame, &rules) - 1, 1);
  return is_sound ? caller_sp(&cursor->frame, &rules) : 0;
}

bool scc_is_return_address(uintptr_t pc) {
  return scc_function_start(pc - 1) && scc_function_start(pc) != pc;
}

bool scc_unwind_step(struct scc_cursor *cursor) {
  if (is_signal_return(cursor->frame.pc))
    return leave_signal_frame(cursor);
  struct scc_cursor caller = *cursor;
  struct scc_frame_rules rules;
  caller.knows_preserved &= find_rules(cursor, &rules);
  if (rules.saved_at[SCC_RIP] == SCC_LOST) {
    cursor->outermost = true;
    return false;
  }
  uintptr_t sp = caller_sp(&cursor->frame, &rules);
  if (sp <= cursor->frame.sp || !restore(&caller.frame.pc, sp, rules.saved_at[SCC_RIP]) ||
      !restore(&caller.frame.fp, sp, rules.saved_at[SCC_RBP]) || caller.frame.pc < SCC_PAGE)
    return false;
  for (int i = 0; caller.knows_preserved && i < SCC_PRESERVED_REGISTERS; i++)
    restore(&caller.preserved[i], sp, rules.saved_at[i ? SCC_R12 + i - 1 : SCC_RBX]);
  caller.frame.sp = sp;
  caller.interrupted = false;
  *cursor = caller;
  return true;
}

__attribute__((noinline)) struct scc_cursor scc_cursor_at(const struct scc_frame *site,
                                                          bool interrupted) {
  enum { MOST_RUNTIME_FRAMES = 32 };
  struct scc_cursor cursor = {.knows_preserved = true};
  __asm__ volatile("mov %%rbx, 0(%1); mov %%r12, 8(%1); mov %%r13, 16(%1); mov %%r14, 24(%1)\n"
                   "mov %%r15, 32(%1); mov %%rsp, 8(%0); mov %%rbp, 16(%0)\n"
                   "lea 0(%%rip), %%rax; mov %%rax, 0(%0)"
                   :
                   : "D"(&cursor.frame), "S"(cursor.preserved)
                   : "rax", "memory");
  for (int i = 0; i < MOST_RUNTIME_FRAMES && scc_unwind_step(&cursor); i++)
    if (cursor.frame.sp == site->sp && cursor.frame.pc == site->pc)
      return cursor;
  return (struct scc_cursor){.frame = *site, .interrupted = interrupted};
}
