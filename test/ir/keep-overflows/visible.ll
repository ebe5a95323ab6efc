; RUN: %scc-opt -passes=keep-overflows,keep-overflows,verify -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

@table = global [4 x i32] zeroinitializer
@single = global [1 x i32] zeroinitializer
@key = global [3 x i8] zeroinitializer, align 4

; Once, though the pass runs twice.
; CHECK-LABEL: @past_the_end(
; CHECK: call {{.*}} @__scc_check_range({{.*}}, i64 4, i64 1)
; CHECK-NEXT: store i32 0, {{.*}} !scc.kept
define void @past_the_end() sanitize_address {
  store i32 0, ptr getelementptr (i8, ptr @table, i64 16)
  ret void
}

; CHECK-LABEL: @index_of_one(
; CHECK: getelementptr i32, ptr @single, i64 %i
; CHECK: call {{.*}} @__scc_check_range(
define i32 @index_of_one(i64 %i) sanitize_address {
  %cell = getelementptr inbounds i32, ptr @single, i64 %i
  %v = load i32, ptr %cell
  ret i32 %v
}

; CHECK-LABEL: @untouched(
; CHECK-NOT: call
; CHECK: ret i32
define i32 @untouched() sanitize_address {
  store i32 0, ptr getelementptr (i8, ptr @table, i64 12)
  %word = load i32, ptr @key, align 4
  %tail = and i32 %word, u0xffffff
  ret i32 %tail
}
