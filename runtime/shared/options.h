// Run-time options. They live in the control block, so all copies of the core share them, those of
// earlier releases too: only append to the struct. start/option_table.c says what each option means.
#ifndef SCC_OPTIONS_H
#define SCC_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SCC_UNLIMITED SIZE_MAX

enum { SCC_OPTIONS_ROOM = 1024 };

struct scc_options {
  size_t quarantine_size_mb; // or SCC_UNLIMITED
  size_t malloc_context_size;
  size_t exitcode;
  // Null unless set.
  const char *color, *log_path, *suppressions, *explain_path;
  const char *report_folder; // where scc-report collects a copy of each report
  struct scc_suppression *suppression_list;
  int log_file; // where reports go without a log_path
  bool abort_on_error;
  bool alloc_dealloc_mismatch;
  bool detect_jumps;
  bool detect_leaks;
  bool halt_on_error;
  bool handle_abort;
  bool handle_segv;
  bool help;
  bool new_delete_type_mismatch;
  bool symbolize;
  bool poses_as_asan; // built with -fsanitize=address

  // How much of this struct has been filled in. The first release ends here, and leaves it 0.
  uint16_t known_size;
  uint8_t given[SCC_OPTIONS_ROOM / 8]; // a bit for the offset of each option that someone has set
  uint32_t exclusive_signals;          // bit N: handle_...=2, so the program cannot take signal N
  struct scc_announced_pool *announced_pools;
  bool has_warned_unchecked;

  size_t dedup_token_length;
  size_t detect_odr_violation;
  size_t max_allocation_size_mb; // 0 for no limit
  size_t max_leaks;              // 0 for all
  size_t report_globals;
  size_t sleep_after_init;
  size_t sleep_before_dying;
  size_t verbosity;
  const char *log_suffix, *strip_path_prefix, *stack_trace_format;
  bool allocator_frees_and_returns_null_on_realloc_zero;
  bool allocator_may_return_null;
  bool allow_user_poisoning;
  bool allow_user_segv_handler;
  bool check_initialization_order;
  bool check_malloc_usable_size;
  bool check_printf;
  bool demangle;
  bool detect_container_overflow;
  bool detect_stack_use_after_return;
  bool fast_unwind_on_malloc;
  bool handle_sigbus, handle_sigfpe, handle_sigill, handle_sigtrap;
  bool intercept_intrin, intercept_memcmp, intercept_memmem, intercept_send, intercept_stat;
  bool intercept_strchr, intercept_strcmp, intercept_strlen, intercept_strndup, intercept_strpbrk;
  bool intercept_strspn, intercept_strstr, intercept_strtok;
  bool leak_check_at_exit;
  bool log_exe_name;
  bool poison_array_cookie, poison_heap, poison_partial;
  bool print_cmdline, print_summary, print_suppressions;
  bool replace_intrin, replace_str;
  bool report_objects;
  bool strict_init_order;
  bool strict_memcmp;
  bool strict_string_checks;
  bool suppress_equal_pcs;
  bool symbolize_inline_frames, symbolize_vs_style;
  bool use_globals, use_poisoned, use_registers, use_root_regions, use_stacks, use_tls;
  bool use_unaligned;
  bool use_sigaltstack;
  bool warn_unchecked;
  bool check_inside_libraries;
  bool full_stacks;
  size_t explain_timeout;
  const char *report_socket; // where scc-report listens, for when its folder is out of reach
};

_Static_assert(sizeof(struct scc_options) <= SCC_OPTIONS_ROOM, "the control block has no more");

// Tells a choice from a default, as in scc_was_given(options, &options->detect_leaks).
static inline bool scc_was_given(const struct scc_options *options, const void *option) {
  size_t offset = (size_t)((const char *)option - (const char *)options);
  return options->given[offset / 8] >> offset % 8 & 1;
}

#endif
