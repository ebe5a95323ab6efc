// Run-time options. They live in the control block, so all copies of the core share them.
// start/option_table.c says what each one means.
#ifndef SCC_OPTIONS_H
#define SCC_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SCC_UNLIMITED SIZE_MAX

// The values of a switch that has more than two.
enum scc_level {
  SCC_OFF,
  SCC_ON,
  SCC_EXCLUSIVE, // for a signal: the program cannot replace our handler
  SCC_AUTO,      // each option's help says what that is
};

struct scc_options {
  // After a report
  bool halt_on_error, suppress_equal_pcs, abort_on_error, share_with_ubsan;
  size_t exitcode, sleep_before_dying, sleep_after_init;

  // Where reports go, and how they look. A text is null unless it is set.
  const char *log_path, *log_suffix, *report_folder, *color, *explain_path, *suppressions;
  const char *tool_name, *leak_tool_name, *uninitialized_tool_name;
  const char *strip_path_prefix, *stack_trace_format;
  bool expand_log_path, log_exe_name, asan_wording, symbolize, full_stacks, demangle;
  bool symbolize_inline_frames, symbolize_vs_style, fast_unwind_on_malloc;
  bool tell_harness, print_summary, print_cmdline, print_suppressions;
  size_t explain_timeout, dedup_token_length, malloc_context_size;

  // What is checked
  bool detect_jumps, detect_stack_use_after_return, detect_container_overflow, detect_invalid_join;
  bool allow_user_poisoning, check_initialization_order, strict_init_order;
  bool poison_heap, poison_partial, poison_array_cookie;
  size_t detect_odr_violation, detect_invalid_pointer_pairs, report_globals;

  // Uninitialised values
  bool report_umrs, report_padding, poison_in_malloc, poison_in_free, poison_in_dtor;
  size_t origin_history_size, origin_history_per_stack_limit, store_context_size;

  // The heap
  size_t quarantine_size_mb;         // or SCC_UNLIMITED
  size_t max_allocation_size_mb;     // 0 for no limit
  uint8_t allocator_may_return_null; // enum scc_level
  size_t max_malloc_fill_size, malloc_fill_byte, max_free_fill_size, free_fill_byte;
  bool sweep_before_reuse, alloc_dealloc_mismatch, new_delete_type_mismatch,
      check_malloc_usable_size;
  bool allocator_frees_and_returns_null_on_realloc_zero;

  // Library calls
  bool check_inside_libraries, replace_str, replace_intrin, check_printf;
  bool strict_string_checks, strict_memcmp;
  bool intercept_intrin, intercept_memcmp, intercept_memmem, intercept_send, intercept_stat;
  bool intercept_strchr, intercept_strcmp, intercept_strlen, intercept_strndup, intercept_strpbrk;
  bool intercept_strspn, intercept_strstr, intercept_strtok;

  // Leaks
  uint8_t detect_leaks; // enum scc_level
  bool leak_check_at_exit, report_objects;
  bool use_globals, use_stacks, use_registers, use_tls, use_root_regions, use_poisoned;
  bool use_unaligned;
  size_t max_leaks; // 0 for all

  // Signals, each an enum scc_level
  uint8_t handle_segv, handle_sigbus, handle_sigfpe, handle_sigill, handle_sigtrap, handle_abort;
  bool allow_user_segv_handler, use_sigaltstack;

  // About the runtime
  bool warn_unchecked, help;
  size_t verbosity;

  // What has no row in the table
  int log_file;              // where reports go without a log_path
  const char *report_socket; // where scc-report listens, for when its folder is out of reach
  bool is_surveyed; // by `scc-report run --keep-going`: errors go to it alone, and end nothing
  struct scc_announced_pool *announced_pools;
};

#endif
