; RUN: %scc-opt -passes=reg-globals,verify -S %s | FileCheck %s
; RUN: %scc-opt -passes=reg-globals,check-accesses,seal,verify %s -o %t.bc
; RUN: %scc-cc %t.bc -o %t && %t && %reports %t over | FileCheck %s --check-prefix=REPORT
; RUN: llvm-nm --print-size %t | FileCheck %s --check-prefix=SIZE
; REPORT: the 12-byte global 'table'
; SIZE: 000000000000000c D table
target triple = "x86_64-pc-linux-gnu"

$inline = comdat any
%opaque = type opaque

; CHECK: @table.padded = private global <{ [32 x i8], [3 x i32], [12 x i8], i64 }> {{.*}} align 32
@table = global [3 x i32] [i32 1, i32 2, i32 0]
; CHECK: @inline.padded = private global {{.*}} comdat($inline)
@inline = linkonce_odr global i32 0, comdat
; CHECK: @merged = common global i32 0
@merged = common global i32 0
; CHECK: @listed = global i32 1, section "list"
@listed = global i32 1, section "list"
; CHECK: @empty = global {} zeroinitializer
@empty = global {} zeroinitializer
; CHECK: @elsewhere = available_externally global i32 1
@elsewhere = available_externally global i32 1
; CHECK: @unknown = external global %opaque
@unknown = external global %opaque
; CHECK: @per_thread = thread_local global i32 0
@per_thread = thread_local global i32 0

; CHECK: @scc.descriptor{{.*}} = {{.*}} i64 12, {{.*}} section ".scc_globals", {{.*}} !associated
; CHECK: @scc.descriptor{{.*}} = {{.*}} i64 4, {{.*}} section "scc_zeroed_globals", {{.*}}comdat($inline), {{.*}}!associated
; CHECK: @table = alias [3 x i32], getelementptr {{.*}}@table.padded, i64 32
; CHECK: @inline = linkonce_odr alias i32, ptr @inline.padded
; CHECK: declare hidden void @__scc_init()

define i32 @main(i32 %argc) sanitize_address {
  %index = add i32 %argc, 1
  %cell = getelementptr i32, ptr @table, i32 %index
  %value = load i32, ptr %cell
  ret i32 %value
}
