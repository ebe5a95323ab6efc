#!/bin/sh
# Most of RenderScript's API is itself bitcode (libclcore). A script and such a library, each compiled with
# -fscc-renderscript, must agree on how an object is passed. So must native code, and a call through a pointer.
set -e
cat > object.h <<'END'
typedef struct rs_allocation { const long *p, *r, *v1, *v2; } rs_allocation;
__attribute__((overloadable)) int rsAllocationGetDimX(rs_allocation a);
END
cat > library.c <<'END'
#include "object.h"
__attribute__((overloadable)) int rsAllocationGetDimX(rs_allocation a) { return *a.p; }
int (*volatile measure)(rs_allocation) = rsAllocationGetDimX;
int through_pointer(rs_allocation *a) { return measure(*a) + rsAllocationGetDimX(*a); }
END
cat > script.c <<'END'
#include "object.h"
static const long seven = 7;
rs_allocation input = {&seven};
int width(void) { return rsAllocationGetDimX(input); }
END
cat > native.c <<'END'
#include "object.h"
extern rs_allocation input;
int width(void), through_pointer(rs_allocation *);
int main(void) { return width() != 7 || rsAllocationGetDimX(input) != 7 || through_pointer(&input) != 14; }
END
${PLAIN_CC:-clang-22} --target=aarch64-none-linux-gnueabi -O2 -c -emit-llvm library.c script.c
for level in -O0 -O2; do
  $CC $level -Werror -fscc-renderscript library.bc script.bc native.c -o app
  ./app
done
