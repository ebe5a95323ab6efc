; RUN: %scc-opt -passes=follow-pointers,verify -S %s | FileCheck %s
; RUN: %scc-opt -passes='follow-pointers<lto>,verify' -S %s | FileCheck %s --check-prefix=LTO
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: define internal void @reset(ptr "bases"="1" %p, ptr %hidden)
; CHECK: getelementptr i8, ptr %hidden
define internal void @reset(ptr noalias %p) sanitize_address {
  store i8 0, ptr %p
  ret void
}

; CHECK-LABEL: define dso_local ptr @find(ptr %table, i64 %key)
define dso_local ptr @find(ptr %table, i64 %key) sanitize_address {
  %slot = getelementptr i8, ptr %table, i64 %key
  ret ptr %slot
}

; A pointer that is only compared is not worth a base.
; CHECK-LABEL: define internal i1 @is_null(ptr %p)
define internal i1 @is_null(ptr %p) sanitize_address {
  %is = icmp eq ptr %p, null
  ret i1 %is
}

declare void @elsewhere(ptr)

; CHECK-LABEL: @caller(
; CHECK: call "bases" { ptr, ptr } @find.scc.bases.
; CHECK: %[[BASE:.*]] = extractvalue { ptr, ptr } %{{.*}}, 1
; CHECK: call void @reset(ptr "bases"="1" %{{.*}}, ptr %[[BASE]])
; CHECK: call void @elsewhere(
; LTO-LABEL: @caller(
; LTO: icmp eq ptr @elsewhere, @elsewhere.scc.takes.
; LTO: call void @elsewhere.scc.bases.
; LTO: call void @elsewhere(
; LTO: define hidden "bases" { ptr, ptr } @find.scc.bases.
define i1 @caller(ptr %table, i64 %key) sanitize_address {
  %slot = call ptr @find(ptr %table, i64 %key)
  call void @reset(ptr %slot)
  call void @elsewhere(ptr %slot)
  %is = call i1 @is_null(ptr %slot)
  ret i1 %is
}
