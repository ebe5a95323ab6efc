// The constants of <scc/abi.h> that concern library calls. Include that file, not this one.
#ifndef SCC_ABI_LIBC_H
#define SCC_ABI_LIBC_H

// A style: how a library function treats its strings.
#define SCC_WIDE 1
#define SCC_APPENDS 2
#define SCC_PADS 4 // fills the destination up to the limit
#define SCC_FOLDS_CASE 8
#define SCC_MAY_OVERLAP 16
#define SCC_LIBSTDCXX_STRING 32 // the layout of a std::string
#define SCC_LIBCXX_STRING 64
#define SCC_IN_LIBCXX 128 // a function of libc++, and not of libstdc++
// From this bit up: one more than the number of arguments after a format, or 0 if that is not known.
#define SCC_PASSED_SHIFT 16

// The room, in bytes, that compiled code gives a check before a call for its notes to one after it.
#define SCC_WATCH_SIZE 64
#define SCC_STATE_SIZE 256
#define SCC_SCAN_STATE_SIZE 2560

// As a count: the length of the string that the call has stored, and its terminator.
#define SCC_UP_TO_TERMINATOR (-2)

// An ELF note with a 32-bit fingerprint for each C++ function that a checked file defines.
#define SCC_NOTE_NAME "scc"
#define SCC_NOTE_OF_FUNCTIONS 1

// A pointer among a checker's parameters, which follows its base.
#define SCC_POINTER(name) const void *name##_base, const void *name

// A library function whose address checked code takes, in this section. See IndirectCalls.h.
struct scc_taken_function {
  const void *function, *wrapper;
  const char *name;
  uint64_t type;
};
#define SCC_TAKEN_FUNCTIONS_SECTION "scc_taken_functions"
// __scc_libc_may_be_taken has this many bytes, which a function's address picks from after this shift.
#define SCC_TAKEN_SLOTS 2048
#define SCC_TAKEN_SHIFT 4

#endif
