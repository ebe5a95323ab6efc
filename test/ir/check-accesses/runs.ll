; The runtime's archives are linked by plain clang, as another tool would link them.
; RUN: %scc-opt -passes=check-accesses,verify %s -o %t.bc
; RUN: %scc-cc -fscc-print-runtime > %t.archives
; RUN: %clang-cc %t.bc @%t.archives -o %t
; RUN: %t && %reports %t over | FileCheck %s
; RUN: %scc-opt -passes=reg-argv,check-accesses,verify %s -o %t.bc && %clang-cc %t.bc @%t.archives -o %t
; RUN: llvm-nm %t | grep report_leaks
; CHECK: heap-buffer-overflow
; CHECK: WRITE of size 4
target triple = "x86_64-pc-linux-gnu"

declare ptr @malloc(i64)

define i32 @main(i32 %argc, ptr %argv) sanitize_address {
  %cells = call ptr @malloc(i64 8)
  %cell = getelementptr i32, ptr %cells, i32 %argc
  store i32 0, ptr %cell
  ret i32 0
}
