; A call of the slow path steps over the red zone, unless its code can never be in a function that has one.
; RUN: %scc-opt -passes=check-accesses,verify -S %s | FileCheck %s --check-prefixes=CHECK,KEPT
; RUN: %scc-opt -passes=drop-red-zones,check-accesses,verify -S %s | FileCheck %s --check-prefixes=CHECK,DROPPED
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @leaf(
; KEPT: add $$-128, %rsp{{.*}}call __scc_slow_at_aside\0A
; DROPPED-NOT: %rsp
; DROPPED: call __scc_slow_at_aside_tight
define i32 @leaf(ptr %p) sanitize_address {
  %value = load i32, ptr %p
  ret i32 %value
}

; CHECK-LABEL: @inlined(
; CHECK: add $$-128, %rsp
define i32 @inlined(ptr %p) sanitize_address alwaysinline {
  %value = load i32, ptr %p
  ret i32 %value
}
