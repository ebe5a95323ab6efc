// Run-time options. They live in the control block, so all copies of the core share them.
#ifndef SCC_OPTIONS_H
#define SCC_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SCC_UNLIMITED SIZE_MAX

struct scc_options {
  size_t quarantine_size; // in bytes, or SCC_UNLIMITED
  uint32_t malloc_context_size;
  bool detect_jumps;
  bool detect_leaks;
  bool alloc_dealloc_mismatch;
  bool new_delete_type_mismatch;
  bool handle_segv;
};

// Runs before relocation, so it may use no libc function and no pointer in static data.
static inline void scc_default_options(struct scc_options *options) {
  options->quarantine_size = (size_t)16 << 20;
  options->malloc_context_size = 16;
  options->detect_jumps = true;
  options->alloc_dealloc_mismatch = true;
  options->new_delete_type_mismatch = true;
  options->handle_segv = true;
}

// Called once in a process, before the constructors of its first checked module.
void scc_load_options(char **environment);

#endif
