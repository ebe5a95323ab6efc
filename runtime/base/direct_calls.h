// The runtime's own calls to libc go past the interceptors, as those of checked code do: calloc clears
// a block that is not live yet, and a check measures a string. Every file outside the slow path gets
// this header, which renames the calls that the compiler itself makes too. A function that is missing
// here is checked like a library's call, which only costs time.
#ifndef SCC_DIRECT_CALLS_H
#define SCC_DIRECT_CALLS_H

// clang-format off
#define SCC_CALLED_DIRECTLY(X) \
  X(memchr) X(memcmp) X(memcpy) X(memmove) X(memset) X(strchr) X(strcmp) X(strlen) X(strncmp) X(strnlen) \
  X(strptime) X(strstr) X(strtod) X(strtoul) X(vsnprintf) X(wcrtomb) X(wcsnlen)
// clang-format on

#if !defined __ASSEMBLER__ && !defined SCC_KEEPS_LIBC_NAMES
#define SCC_RENAME(name) __asm__(".set " #name ", scc_direct_" #name);
SCC_CALLED_DIRECTLY(SCC_RENAME)
#undef SCC_RENAME
#endif

#endif
