; RUN: %scc-opt -passes=keep-unwritten,mark-values,follow-values,verify -S %s | FileCheck %s
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @elsewhere(ptr)

; A copy asks the runtime only if its shadow is set, and reports nothing.
; CHECK-LABEL: @copies(
; CHECK-DAG: call __scc_load_unwritten
; CHECK-DAG: call __scc_store_unwritten
; CHECK-NOT: call __scc_load_and_use
define void @copies(ptr %to, ptr %from) {
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}

; A branch that is sure to follow a load shares its test.
; CHECK-LABEL: @decides(
; CHECK: call __scc_load_and_use
define void @decides(ptr %p) {
  %value = load i32, ptr %p
  %large = icmp sgt i32 %value, 5
  br i1 %large, label %then, label %done
then:
  call void @elsewhere(ptr null)
  br label %done
done:
  ret void
}

; A local in memory is filled, and a call that may be to unchecked code is followed by a test.
; CHECK-LABEL: @lends(
; CHECK: @__scc_begin_unwritten(ptr {{.*}}%local, i64 16)
; CHECK: call void @elsewhere(
; CHECK: @__scc_resume()
define void @lends() {
  %local = alloca [16 x i8]
  call void @elsewhere(ptr %local)
  ret void
}

; CHECK-NOT: call {{.*}}@scc.probe(
