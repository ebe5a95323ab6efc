; RUN: %scc-opt -passes=fill-unwritten,verify -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

declare ptr @realloc(ptr, i64)

; CHECK-LABEL: @fills(
; CHECK: %[[NUMBER:.*]] = call i32 @scc.unwritten.i32(
; CHECK: store i32 %[[NUMBER]], ptr %number
; CHECK: %[[BYTE:.*]] = call i8 @scc.unwritten.i8(
; CHECK: @llvm.memset.p0.i64(ptr align 1 %text, i8 %[[BYTE]], i64 10
; CHECK: %[[OLD:.*]] = call i64 @__scc_block_size(ptr %p)
; CHECK: @__scc_grow_unwritten(ptr %grown, i64 %size, i64 %{{.*}}, i64 %[[OLD]])
define ptr @fills(ptr %p, i64 %size) sanitize_address sanitize_memory {
  %number = alloca i32
  %text = alloca [10 x i8]
  %grown = call ptr @realloc(ptr %p, i64 %size)
  ret ptr %grown
}
