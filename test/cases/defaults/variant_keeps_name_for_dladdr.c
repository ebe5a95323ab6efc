// flags: -rdynamic
// A program that names its caller by dladdr, as loggers and backtrace_symbols do, must get the exported name.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>
__attribute__((noinline)) int is_called_by(const char *name) {
  Dl_info caller;
  return dladdr(__builtin_return_address(0), &caller) && caller.dli_sname &&
         !strcmp(caller.dli_sname, name);
}
__attribute__((noinline)) void handle(int *request) { *request = is_called_by("handle"); }
int main(int argc, char **argv) {
  int requests[4] = {0};
  handle(&requests[argc]);
  return !requests[argc];
}
