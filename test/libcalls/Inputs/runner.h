// What the generated calls and runner.c share.
#ifndef RUNNER_H
#define RUNNER_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct call {
  const char *name;
  void (*run)(void);
};

// Ends in one without a name.
extern const struct call calls[];

// Counts one more piece of memory that the call needs. True if this run is to spoil that one.
bool is_spoiled(void);

// A copy of `bytes`, or else zeroes. A spoiled block is a byte short.
void *block(const void *bytes, size_t size);

// A spoiled handle has been freed.
void *handle(void *live);

// Blocks that are to be unwritten when the call is made, up to one without a start.
enum { MOST_UNWRITTEN = 16 };
extern struct unwritten {
  const char *start;
  size_t size;
  const char *before; // a copy of an output
} unwritten[MOST_UNWRITTEN];

// A block that the call depends on, which is unwritten if it is spoiled, and one that it is to write.
void *input(void *piece);
void *output(void *piece, bool may_hold_anything);
// Complains of a byte that has changed, and that the runtime has not been told of.
void check_outputs(void);

// The call has failed. If that is for want of something in this system, nothing need be reported.
void call_is_unsupported(int error_number);

// Made once for all the runs, since they outlive the process that makes them.
extern int message_queue, shared_segment;

#ifdef __cplusplus
}
#endif

#define BYTES(size) block(0, size)
#define TEXT(literal) (__typeof__(&*(literal)))block(literal, sizeof(literal))

#endif
