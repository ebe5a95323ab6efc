; REQUIRES: llvm-22+
; RUN: %scc-opt -passes=reg-stack,verify -S %s | FileCheck %s
; RUN: %scc-opt -passes=reg-stack,check-accesses,seal,verify %s -o %t.bc
; RUN: %scc-cc %t.bc -o %t && %t && %reports %t over | FileCheck %s --check-prefix=REPORT
; REPORT: the 2-byte local 'pair'
target triple = "x86_64-pc-linux-gnu"

define void @poke(ptr %bytes, i32 %index) sanitize_address noinline uwtable {
  %byte = getelementptr i8, ptr %bytes, i32 %index
  store i8 0, ptr %byte
  ret void
}

; CHECK-LABEL: @main(
; CHECK: %pair.room = alloca [64 x i8], align 32
; CHECK: %pair = getelementptr i8, ptr %pair.room, i64 32
; CHECK: %tag = call i64 asm
; CHECK: store volatile i64 %tag
; CHECK: call void @poke(ptr %pair
; CHECK: store i64 1, {{.*}} !scc.ends
; CHECK: store volatile i64 0
; CHECK-NOT: lifetime
; CHECK: ret
define i32 @main(i32 %argc) sanitize_address uwtable {
  %pair = alloca [2 x i8]
  call void @llvm.lifetime.start(ptr %pair)
  call void @poke(ptr %pair, i32 %argc)
  call void @llvm.lifetime.end(ptr %pair)
  ret i32 0
}

; CHECK-LABEL: @private(
; CHECK-NEXT: %cells = alloca [4 x i32]
define i32 @private(i64 %index) sanitize_address {
  %cells = alloca [4 x i32]
  %cell = getelementptr i32, ptr %cells, i64 %index
  %value = load i32, ptr %cell
  ret i32 %value
}

; CHECK-LABEL: @variable(
; CHECK: call void @__scc_begin_local(i64 %{{.*}}, ptr %row,
; CHECK: call void @__scc_release_stack(ptr %{{.*}}, ptr %saved)
; CHECK-NEXT: stackrestore
; CHECK: call void @__scc_release_stack(
; CHECK-NEXT: musttail call
define void @variable(ptr %p, i32 %count) sanitize_address {
  %saved = call ptr @llvm.stacksave()
  %row = alloca i32, i32 %count
  call void @llvm.stackrestore(ptr %saved)
  musttail call void @poke(ptr %p, i32 0)
  ret void
}
