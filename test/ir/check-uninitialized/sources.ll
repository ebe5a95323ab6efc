; RUN: %scc-opt -passes=check-uninitialized,verify -S %s | FileCheck %s --implicit-check-not='call void @scc.use'
target triple = "x86_64-pc-linux-gnu"

@number = global i32 0
declare void @scc.use.i32(i32, i32)

; One comparison and one detour serve the load and its use.
; CHECK-LABEL: @uses(
; CHECK: icmp eq i32 %x, -151717899
; CHECK: %[[SOURCE:.*]] = call {{.*}} @__scc_source_at(ptr @number, i64 4
; CHECK-NEXT: @__scc_use_source(i64 %[[SOURCE]], i64 0
define void @uses() sanitize_address sanitize_memory {
  %x = load i32, ptr @number
  call void @scc.use.i32(i32 %x, i32 0)
  ret void
}

; CHECK-LABEL: @stores_the_pattern(
; CHECK: @__scc_note_store(ptr @number, i64 4, ptr null, i64 0)
define void @stores_the_pattern() sanitize_address sanitize_memory {
  store i32 -151717899, ptr @number
  ret void
}

; CHECK-LABEL: @sets_a_bit(
; CHECK-NOT: @__scc_use_source
; CHECK: ret void
define void @sets_a_bit() sanitize_address sanitize_memory {
  %x = load i32, ptr @number
  %set = or i32 %x, 1
  call void @scc.use.i32(i32 %set, i32 0)
  ret void
}
