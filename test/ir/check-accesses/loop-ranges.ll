; RUN: %scc-opt -passes=check-accesses,verify -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

declare void @unknown()

; CHECK-LABEL: @counted(
; CHECK: load i64
; CHECK: loop:
; CHECK-NOT: {{asm|load i64}}
; CHECK: exit:
; CHECK-NEXT: phi i32 [ %total, %loop ], [ %total.checked,
; CHECK: loop.checked:
; CHECK: __scc_slow_reload{{.*}}(ptr %p, ptr %cell.checked)
define i32 @counted(ptr %p, i64 %count) sanitize_address {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %cell = getelementptr i32, ptr %p, i64 %i
  %value = load i32, ptr %cell
  %total = add i32 %sum, %value
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %total
}

; An access that does not move evenly keeps its check in both copies.
; CHECK-LABEL: @gathers(
; CHECK-NOT: (ptr %keys,
; CHECK-DAG: icmp uge i64 %index, %limit
; CHECK-DAG: (ptr %keys, ptr %key.checked)
; CHECK-DAG: (ptr %counts, ptr %count.checked)
define void @gathers(ptr %keys, ptr %counts, i64 %length) sanitize_address {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %key = getelementptr i64, ptr %keys, i64 %i
  %index = load i64, ptr %key
  %count = getelementptr i32, ptr %counts, i64 %index
  store i32 1, ptr %count
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %length
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @may_free(
; CHECK-NOT: loop.checked
define void @may_free(ptr %p, i64 %count) sanitize_address {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %cell
  call void @unknown()
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @few_rounds(
; CHECK-NOT: loop.checked
define void @few_rounds(ptr %p) sanitize_address {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr %p, i64 %i
  store i32 0, ptr %cell
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
