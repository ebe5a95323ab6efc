; RUN: %scc-opt -passes=check-accesses,verify -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

@table = global [83 x ptr] zeroinitializer

declare void @unknown()

; A base that has been accessed is an address, so its top bits need no masking.
; CHECK-LABEL: @masks(
; CHECK: shl $$17
; CHECK: store i8 0, ptr %p
; CHECK-NEXT: call void @unknown()
; CHECK-NOT: shl $$17
; CHECK: shr $$5
; CHECK-NOT: shl $$17
; CHECK: ret void
define void @masks(ptr %p, i32 %index) sanitize_address {
  %wide = zext i32 %index to i64
  %far = getelementptr i8, ptr %p, i64 %wide
  store i8 0, ptr %far
  store i8 0, ptr %p
  call void @unknown()
  store i8 0, ptr %far
  ret void
}

; Each choice is above its own base, so the merged pointer needs no lower bound.
; CHECK-LABEL: @merged_side_by_side(
; CHECK-NOT: scc_retry
; CHECK: __scc_slow_{{[a-z]+}}_aside
; CHECK-NOT: scc_retry
; CHECK: ret void
define void @merged_side_by_side(i1 %which, ptr %a, ptr %b, i8 %index) sanitize_address {
  %wide = zext i8 %index to i64
  %in.a = getelementptr i8, ptr %a, i64 %wide
  %p = select i1 %which, ptr %in.a, ptr %b
  store i8 0, ptr %p
  ret void
}

; CHECK-LABEL: @equal_addresses(
; CHECK: icmp sgt
; CHECK-NOT: {{icmp|cmpq}}
; CHECK: ret void
define void @equal_addresses(ptr %p, i32 %index) sanitize_address {
  %wide = zext i32 %index to i64
  %first = getelementptr i32, ptr %p, i64 %wide
  store i32 0, ptr %first
  %again = getelementptr i32, ptr %p, i64 %wide
  %second = getelementptr i8, ptr %again, i64 4
  store i32 0, ptr %second
  ret void
}

; The block stays whole, so that an interpreter's dispatch can be copied into its handlers.
; CHECK-LABEL: @dispatch(
; CHECK-NEXT: getelementptr
; CHECK-NEXT: cmpq $$82, $0\0A\09ja {{.*}}(i64 %opcode, ptr @table)
; CHECK-NEXT: load ptr
define ptr @dispatch(i64 %opcode) sanitize_address {
  %slot = getelementptr ptr, ptr @table, i64 %opcode
  %handler = load ptr, ptr %slot
  ret ptr %handler
}

; CHECK-LABEL: @rows(
; CHECK: [[LEAD:%.*]] = call i64 @llvm.umin.i64(
; CHECK: loop:
; CHECK: "lea ($3,$4), $0{{.*}}(ptr %row, i64 [[LEAD]],
define void @rows(ptr %matrix, i64 %column) sanitize_address {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr ptr, ptr %matrix, i64 %i
  %row = load ptr, ptr %slot
  %cell = getelementptr double, ptr %row, i64 %column
  %value = load i64, ptr %cell
  %next = add i64 %i, 1
  %done = icmp eq i64 %value, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
