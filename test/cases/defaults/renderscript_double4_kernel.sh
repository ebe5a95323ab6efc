#!/bin/sh
# A kernel `double4 RS_KERNEL twice(double4 in)`, in the shape that llvm-rs-cc 3.8 gives it: optimised, and
# without `readonly` on the copy. Native code must be able to call it by value.
set -e
cat > script.ll <<'END'
; ModuleID = 'script'
target triple = "aarch64-none-linux-gnueabi"
define void @twice(ptr noalias nocapture sret(<4 x double>) %result, ptr nocapture %copy) nounwind {
  %in = load <4 x double>, ptr %copy, align 16
  %sum = fadd <4 x double> %in, %in
  store <4 x double> %sum, ptr %result, align 32
  ret void
}
!llvm.ident = !{!0}
!\23rs_export_foreach_name = !{!1, !2}
!\23rs_export_foreach = !{!3, !4}
!0 = !{!"Android clang version 3.8.256229"}
!1 = !{!"root"}
!2 = !{!"twice"}
!3 = !{!"0"}
!4 = !{!"35"}
END
cat > native.c <<'END'
typedef double double4 __attribute__((ext_vector_type(4)));
double4 twice(double4 in);
int main(void) { return twice((double4){1, 2, 3, 4}).w != 8; }
END
$CC -Werror -fscc-renderscript -c script.ll
$CC -w native.c script.o -o app
./app
# Outside the list of kernels the parameter may be a pointer, and the compiler says so.
grep -v rs_export script.ll > unlisted.ll
$CC -fscc-renderscript -c unlisted.ll 2>&1 | grep "cannot tell whether parameter 1 of 'twice'"
