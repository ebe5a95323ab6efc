; RUN: %scc-opt -passes=reg-byval-args,verify -S %s | FileCheck %s
; RUN: %scc-opt -passes=reg-byval-args,check-accesses,seal,verify %s -o %t.bc
; RUN: %scc-cc %t.bc -o %t && %t && %reports %t over | FileCheck %s --check-prefix=REPORT
; REPORT: the 24-byte local 'record'
target triple = "x86_64-pc-linux-gnu"

@zeros = global [3 x i64] zeroinitializer

define i32 @peek(ptr %bytes, i32 %argc) sanitize_address noinline uwtable {
  %index = add i32 %argc, 22
  %byte = getelementptr i8, ptr %bytes, i32 %index
  %value = load i8, ptr %byte
  %wide = zext i8 %value to i32
  ret i32 %wide
}

; CHECK-LABEL: @escapes(
; CHECK: call void @__scc_begin_local(i64 %{{.*}}, ptr %record.copy, i64 24)
; CHECK: call void @llvm.memcpy{{.*}} %record.copy, ptr align 8 %record, i64 24
; CHECK: call i32 @peek(ptr %record.copy
; CHECK: call void @__scc_end_local(ptr %record.copy)
; CHECK-NEXT: ret
define i32 @escapes(ptr byval([3 x i64]) align 8 %record, i32 %argc) sanitize_address uwtable {
  %value = tail call i32 @peek(ptr %record, i32 %argc)
  ret i32 %value
}

; CHECK-LABEL: @stays(
; CHECK-NEXT: load
define i64 @stays(ptr byval([3 x i64]) %record) sanitize_address {
  %value = load i64, ptr %record
  ret i64 %value
}

define i32 @main(i32 %argc) uwtable {
  %value = call i32 @escapes(ptr byval([3 x i64]) align 8 @zeros, i32 %argc)
  ret i32 %value
}
