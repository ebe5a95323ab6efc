; RUN: %scc-opt -passes=follow-pointers,verify -S %s | FileCheck %s
; RUN: %scc-opt -passes='follow-pointers<lto>,verify' -S %s | FileCheck %s --check-prefix=LTO
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define internal void @reset(ptr noalias %p)
; CHECK: load atomic i64, {{.*}}[[RESET:@scc.base.[0-9A-F]+.0]]
; CHECK: %[[BASE:.*]] = phi ptr
; CHECK: getelementptr i8, ptr %[[BASE]]
define internal void @reset(ptr noalias %p) sanitize_address {
  store i8 0, ptr %p
  ret void
}

; CHECK-LABEL: define dso_local ptr @find(ptr %table, i64 %key)
; CHECK: load atomic i64, {{.*}}[[FIND:@scc.base.[0-9A-F]+.result]]
; CHECK: store atomic ptr %{{.*}}, ptr [[FIND]]
define dso_local ptr @find(ptr %table, i64 %key) sanitize_address {
  %slot = getelementptr i8, ptr %table, i64 %key
  ret ptr %slot
}

; A pointer that is only compared is not worth a base.
; CHECK-LABEL: define internal i1 @is_null(ptr %p)
; CHECK-NOT: @scc.base
define internal i1 @is_null(ptr %p) sanitize_address {
  %is = icmp eq ptr %p, null
  ret i1 %is
}

declare void @elsewhere(ptr)

; Only under link-time optimisation does another file look for a note.
; CHECK-LABEL: @caller(
; CHECK-DAG: load atomic i64, {{.*}}[[FIND]]
; CHECK-DAG: store atomic ptr %{{.*}}, ptr [[RESET]]
; CHECK-DAG: call void @reset(ptr "bases" %
; CHECK-DAG: call void @elsewhere(ptr %
; LTO: call void @elsewhere(ptr "bases" %
define i1 @caller(ptr %table, i64 %key) sanitize_address {
  %slot = call ptr @find(ptr %table, i64 %key)
  call void @reset(ptr %slot)
  call void @elsewhere(ptr %slot)
  %is = call i1 @is_null(ptr %slot)
  ret i1 %is
}

; This may be one step of a loop through other files, so nothing may follow its tail call.
; CHECK-LABEL: @step(
; CHECK: tail call ptr @next_step(
; CHECK-NEXT: ret ptr
define ptr @step(ptr %table, i64 %key, i1 %done) sanitize_address {
  br i1 %done, label %last, label %more
last:
  %slot = getelementptr i8, ptr %table, i64 %key
  ret ptr %slot
more:
  %later = tail call ptr @next_step(ptr %table)
  ret ptr %later
}
declare ptr @next_step(ptr)

; CHECK: !scc.give_ups = !{!{{[0-9]+}}}
define i8 @steps(ptr %table, i64 %key, i1 %done) sanitize_address {
  %slot = call ptr @step(ptr %table, i64 %key, i1 %done)
  %byte = load i8, ptr %slot
  ret i8 %byte
}
