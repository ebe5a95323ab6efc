; RUN: %scc-opt -passes=check-init-order,verify -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK: @here = global i32 0, sanitize_address_dyninit
@here = global i32 0, sanitize_address_dyninit
; CHECK: @elsewhere = external global i32, sanitize_address_dyninit
@elsewhere = external global i32
; CHECK: @folded = constant i32 1{{$}}
@folded = constant i32 1, sanitize_address_dyninit

@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @_GLOBAL__sub_I_a.cpp, ptr null },
  { i32, ptr, ptr } { i32 65535, ptr @written_by_hand, ptr null }]

; CHECK-LABEL: define internal void @_GLOBAL__sub_I_a.cpp(
; CHECK-NEXT: call void @__scc_begin_initializers(ptr @scc.file)
; CHECK: store
; CHECK-NEXT: call void @__scc_end_initializers()
define internal void @_GLOBAL__sub_I_a.cpp() sanitize_address {
  %v = load i32, ptr @elsewhere
  store i32 %v, ptr @here
  ret void
}

; CHECK-LABEL: define internal void @written_by_hand(
; CHECK-NEXT: ret void
define internal void @written_by_hand() sanitize_address {
  ret void
}
