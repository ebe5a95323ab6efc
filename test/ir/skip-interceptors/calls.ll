; RUN: %scc-opt -passes=skip-interceptors,verify -S %s | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"

; CHECK: @__scc_direct.strlen = linkonce hidden externally_initialized global ptr @strlen, section "scc_direct_calls"

; CHECK-LABEL: @intercepted(
; CHECK-NEXT: [[CALLEE:%.*]] = load ptr, ptr @__scc_direct.strlen
; CHECK-NEXT: call i64 [[CALLEE]](ptr %s)
define i64 @intercepted(ptr %s) {
  %length = call i64 @strlen(ptr %s)
  ret i64 %length
}

; CHECK-LABEL: @variable_copy(
; CHECK-NEXT: [[CALLEE:%.*]] = load ptr, ptr @__scc_direct.memcpy
; CHECK-NEXT: call ptr [[CALLEE]](ptr %to, ptr %from, i64 %size)
; CHECK-NEXT: ret
define void @variable_copy(ptr %to, ptr %from, i64 %size) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %size, i1 false)
  ret void
}

; CHECK-LABEL: @left_alone(
; CHECK-NEXT: call void @llvm.memcpy
; CHECK-NEXT: call i32 @bcmp(
; CHECK-NEXT: call ptr @getenv(
; CHECK-NEXT: call i32 @send(
; CHECK-NEXT: store ptr @strlen
define void @left_alone(ptr %a, ptr %b) {
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 24, i1 false)
  call i32 @bcmp(ptr %a, ptr %b, i64 8)
  call ptr @getenv(ptr %a)
  call i32 @send()
  store ptr @strlen, ptr %a
  ret void
}

define i32 @send() {
  ret i32 0
}

declare i64 @strlen(ptr)
declare i32 @bcmp(ptr, ptr, i64)
declare ptr @getenv(ptr)
