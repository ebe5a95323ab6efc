// A fortified call that is about to abort is reported first, since a report says more.
// RUN: %scc-cc -w -O2 -D_FORTIFY_SOURCE=2 %s -o %t && %t fits
// RUN: %reports %t read | FileCheck %s -DCALL=read
// RUN: %reports %t fread | FileCheck %s -DCALL=fread
// RUN: %reports %t fgets | FileCheck %s -DCALL=fgets
// RUN: %reports %t sprintf | FileCheck %s -DCALL=sprintf
// CHECK: ERROR: SccSanitizer: stack-buffer-overflow
// CHECK-NEXT: WRITE of size 9 at {{.*}} in [[CALL]]
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *wanted;

static size_t size_for(const char *call) { return strcmp(call, wanted) ? 8 : 9; }

int main(int argc, char **argv) {
  char small[8], text[] = "a long line of text";
  wanted = argv[1];
  __read_chk(open("/dev/zero", O_RDONLY), small, size_for("read"), sizeof small);
  __fread_chk(small, sizeof small, 1, size_for("fread"), fmemopen(text, sizeof text, "r"));
  __fgets_chk(small, sizeof small, (int)size_for("fgets"), fmemopen(text, sizeof text, "r"));
  return sprintf(small, "%.*s", (int)size_for("sprintf") - 1, text) != 7; // BUG
}
