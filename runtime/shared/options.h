// Run-time options. They live in the control block, so all copies of the core share them.
#ifndef SCC_OPTIONS_H
#define SCC_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SCC_UNLIMITED SIZE_MAX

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
};

// Runs before relocation, so it may use no libc function and no pointer in static data.
static inline void scc_default_options(struct scc_options *options) {
  options->quarantine_size_mb = 16;
  options->malloc_context_size = 16;
  options->exitcode = 86;
  options->log_file = 2;
  options->alloc_dealloc_mismatch = true;
  options->detect_jumps = true;
  options->halt_on_error = true;
  options->handle_segv = true;
  options->new_delete_type_mismatch = true;
  options->symbolize = true;
}

#endif
