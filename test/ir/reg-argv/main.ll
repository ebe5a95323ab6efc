; RUN: %scc-opt -passes=reg-argv,verify -S %s | FileCheck %s
; RUN: %scc-opt -passes=reg-argv,check-accesses,seal,verify %s -o %t.bc
; RUN: %scc-cc %t.bc -o %t && %t one && %reports %t | FileCheck %s --check-prefix=REPORT
; REPORT: argv-buffer-overflow
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define i32 @main(
; CHECK-NEXT: call ptr @poolargvregister(i32 %argc, ptr %argv)
define i32 @main(i32 %argc, ptr %argv) sanitize_address {
  %third = getelementptr ptr, ptr %argv, i64 2
  %value = load volatile ptr, ptr %third
  ret i32 0
}
