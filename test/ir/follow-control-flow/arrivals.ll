; RUN: %scc-opt -passes=follow-control-flow,verify -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

declare i32 @_setjmp(ptr) returns_twice
declare ptr @__cxa_begin_catch(ptr)
declare i32 @pthread_create(ptr, ptr, ptr, ptr)

; CHECK-LABEL: @jumps(
; CHECK: icmp ne i32 %result, 0
; CHECK: call void @__scc_landed()
define void @jumps(ptr %buffer) sanitize_address {
  %result = call i32 @_setjmp(ptr %buffer)
  ret void
}

; CHECK-LABEL: @catches(
; CHECK: call ptr @__cxa_begin_catch(
; CHECK-NEXT: call void @__scc_landed()
define void @catches(ptr %exception) sanitize_address {
  %object = call ptr @__cxa_begin_catch(ptr %exception)
  ret void
}

; CHECK-LABEL: define ptr @worker(
; CHECK-NEXT: call void @__scc_thread_entered()
define ptr @worker(ptr %argument) sanitize_address {
  ret ptr null
}

; CHECK-LABEL: @starts(
; CHECK-NOT: @__scc_
; CHECK: ret void
define void @starts(ptr %thread) sanitize_address {
  %error = call i32 @pthread_create(ptr %thread, ptr null, ptr @worker, ptr null)
  ret void
}
