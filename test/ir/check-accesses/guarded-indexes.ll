; RUN: %scc-opt -passes=prepare,check-accesses,verify -S %s | FileCheck %s
; An index that the program has just compared needs no check, if the comparison is enough.
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @guarded(
; CHECK-NOT: __scc_
define i8 @guarded(i32 %i) {
  %table = alloca [100 x i8]
  %fits = icmp ult i32 %i, 100
  br i1 %fits, label %read, label %out
read:
  %wide = sext i32 %i to i64
  %p = getelementptr i8, ptr %table, i64 %wide
  %byte = load i8, ptr %p
  ret i8 %byte
out:
  ret i8 0
}

; CHECK-LABEL: @off_by_one(
; CHECK: __scc_
define i8 @off_by_one(i64 %i) {
  %table = alloca [100 x i8]
  %beyond = icmp ugt i64 %i, 100
  br i1 %beyond, label %out, label %read
read:
  %p = getelementptr i8, ptr %table, i64 %i
  %byte = load i8, ptr %p
  ret i8 %byte
out:
  ret i8 0
}

; CHECK-LABEL: @may_be_negative(
; CHECK: __scc_
define i8 @may_be_negative(i64 %i) {
  %table = alloca [100 x i8]
  %fits = icmp slt i64 %i, 100
  br i1 %fits, label %read, label %out
read:
  %p = getelementptr i8, ptr %table, i64 %i
  %byte = load i8, ptr %p
  ret i8 %byte
out:
  ret i8 0
}
