; RUN: %scc-opt -passes=check-fields,verify -S %s | FileCheck %s --implicit-check-not='call ptr @llvm.ptr.annotation'
target triple = "x86_64-pc-linux-gnu"

; CHECK: @scc.bound{{.*}} i64 8, i64 2, {{.*}} c"account.name\00"
@field = private constant [31 x i8] c"scc.field:8:16:5::account.name\00"

; CHECK-LABEL: @indexes(
; CHECK: call {{.*}} @__scc_check_bounded(ptr %p, ptr %cell, i64 1, i64 1, ptr @scc.bound
define void @indexes(ptr %p, i64 %i) sanitize_address {
  %name = call ptr @llvm.ptr.annotation(ptr %p, ptr @field, ptr null, i32 0, ptr null)
  %cell = getelementptr inbounds i8, ptr %name, i64 %i
  store i8 0, ptr %cell
  ret void
}

; CHECK-LABEL: @finds_its_container(
; CHECK-NOT: @__scc_
; CHECK: ret void
define void @finds_its_container(ptr %p) sanitize_address {
  %name = call ptr @llvm.ptr.annotation(ptr %p, ptr @field, ptr null, i32 0, ptr null)
  %account = getelementptr i8, ptr %name, i64 -16
  store i8 0, ptr %account
  ret void
}
