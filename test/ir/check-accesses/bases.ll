; REQUIRES: llvm-22+
; RUN: %scc-opt -passes=check-accesses,verify -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: @indexed(
; CHECK: lea 4($3,$4,4), $1\0A\09cmpq 2147450880(,$0,8), $1
; CHECK-SAME: push $$33\0A{{.*}}call __scc_slow_{{[a-z]+}}_aside{{.*}}(ptr %base, i64 %index)
define void @indexed(ptr %base, i64 %index) sanitize_address {
  %cell = getelementptr inbounds nuw i32, ptr %base, i64 %index
  store i32 0, ptr %cell
  ret void
}

; CHECK-LABEL: @selected(
; CHECK: %p.base = select i1 %which, ptr %a, ptr %b
; CHECK: __scc_slow_{{[a-z]+}}_aside{{.*}}(ptr %p.base, ptr %p)
define i8 @selected(i1 %which, ptr %a, ptr %b, i64 %index) sanitize_address {
  %in.a = getelementptr i8, ptr %a, i64 %index
  %p = select i1 %which, ptr %in.a, ptr %b
  %value = load i8, ptr %p
  ret i8 %value
}

; CHECK-LABEL: @through_variable(
; CHECK: store ptr %a, ptr %variable.base
; CHECK: %base = load ptr, ptr %variable.base
; CHECK: __scc_slow_{{[a-z]+}}_aside{{.*}}(ptr %base, ptr %p)
define i8 @through_variable(ptr %a, i64 %index) sanitize_address noinline optnone {
  %variable = alloca ptr
  %in.a = getelementptr i8, ptr %a, i64 %index
  store ptr %in.a, ptr %variable
  %p = load ptr, ptr %variable
  %value = load i8, ptr %p
  ret i8 %value
}

; CHECK-LABEL: @escapes(
; CHECK: push $$3\0A{{.*}}call __scc_slow_{{[a-z]+}}_aside{{.*}}(ptr %base, ptr %biased)
define ptr @escapes(ptr %base, i64 %index) sanitize_address {
  %biased = getelementptr i8, ptr %base, i64 %index
  ret ptr %biased
}

; CHECK-LABEL: @small_step(
; CHECK-NOT: __scc
define ptr @small_step(ptr %base) sanitize_address {
  %next = getelementptr i8, ptr %base, i64 8
  ret ptr %next
}

; CHECK-LABEL: @gathered(
; CHECK-COUNT-2: call __scc_slow_range{{.*}}(ptr %base,
define <2 x i32> @gathered(ptr %base, <2 x i64> %indices, <2 x i1> %mask) sanitize_address {
  %cells = getelementptr i32, ptr %base, <2 x i64> %indices
  %values = call <2 x i32> @llvm.masked.gather(<2 x ptr> %cells, <2 x i1> %mask, <2 x i32> poison)
  ret <2 x i32> %values
}

; CHECK-LABEL: @unchosen(
; CHECK-NEXT: store
define void @unchosen(ptr %p) {
  store i8 0, ptr %p
  ret void
}
