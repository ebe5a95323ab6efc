// expect: use-of-uninitialized-value
// asan: missed
// twin: job->id = id -> job->retries = job->id = id
// flags: -fscc-uninitialized
#include <stdio.h>
#include <stdlib.h>
struct job {
  int id;
  int retries;
  const char *name;
};
__attribute__((noinline)) static struct job *new_job(int id) {
  struct job *job = malloc(sizeof *job);
  job->id = id;
  job->name = "copy";
  return job;
}
int main(int argc, char **argv) {
  struct job *volatile job = new_job(argc);
  if (job->retries > 2) // BUG
    puts("giving up");
  return 0;
}
