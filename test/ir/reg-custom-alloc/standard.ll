; RUN: %scc-opt -passes=reg-custom-alloc,verify -S %s | FileCheck %s
; RUN: %scc-opt -passes=reg-custom-alloc,check-accesses,seal,verify %s -o %t.bc
; RUN: %scc-cc %t.bc -lstdc++ -o %t && %t && %reports %t over | FileCheck %s --check-prefix=REPORT
; REPORT: buffer-overflow
target triple = "x86_64-pc-linux-gnu"

declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare ptr @strdup(ptr)
declare ptr @_Znwm(i64)
declare void @free(ptr)
declare i32 @__gxx_personality_v0(...)

; CHECK-LABEL: @main(
; CHECK:      %p = call ptr @calloc(i64 2, i64 4)
; CHECK-NEXT: call void @pool_register(ptr null, ptr %p, i64 8)
; CHECK:      call void @pool_reregister(ptr null, ptr %q, ptr %p, i64 2)
; CHECK:      call void @pool_unregister(ptr null, ptr %q)
; CHECK-NEXT: call void @free(ptr %q)
define i32 @main(i32 %argc) sanitize_address {
  %p = call ptr @calloc(i64 2, i64 4)
  %q = call ptr @realloc(ptr %p, i64 2)
  %byte = getelementptr i8, ptr %q, i32 %argc
  store i8 0, ptr %byte
  call void @free(ptr %q)
  call void @free(ptr null)
  ret i32 0
}

; CHECK-LABEL: @duplicate(
; CHECK: %[[LENGTH:.*]] = call i64 @nullstrlen(ptr %copy)
; CHECK: %[[SIZE:.*]] = add i64 %[[LENGTH]], 1
; CHECK: call void @pool_register(ptr null, ptr %copy, i64 %[[SIZE]])
define ptr @duplicate(ptr %text) {
  %copy = call ptr @strdup(ptr %text)
  ret ptr %copy
}

; As configure calls it.
; CHECK-LABEL: @probe(
; CHECK-NOT: pool_register
define i8 @probe() {
  %result = call i8 @strdup()
  ret i8 %result
}

; CHECK-LABEL: @invoked(
; CHECK: call void @pool_register(ptr null, ptr %object, i64 24)
define ptr @invoked() personality ptr @__gxx_personality_v0 {
  %object = invoke ptr @_Znwm(i64 24) to label %done unwind label %failed
done:
  ret ptr %object
failed:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}
