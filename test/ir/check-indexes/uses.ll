; RUN: %scc-opt -passes=check-indexes,verify -S %s | FileCheck %s --implicit-check-not='call ptr @llvm.ptr.annotation'
; RUN: %scc-opt -passes=check-indexes,lower-index-checks,verify -S %s | FileCheck %s --check-prefix=LOWERED --implicit-check-not=scc.check_index
target triple = "x86_64-pc-linux-gnu"

@field = private constant [30 x i8] c"scc.field:16:0:5::palette.red\00"

declare ptr @at(ptr, i64) "scc-accessor"="0:1:4:p8 p0 - 4 /:p0:std::vector<int>"

; CHECK-LABEL: @reads(
; CHECK: %[[COUNT:.*]] = sdiv exact i64 %{{.*}}, 4
; CHECK: %[[FITS:.*]] = icmp ult i64 %i, %[[COUNT]]
; CHECK: call void @scc.check_index(i1 %[[FITS]],
; CHECK-NEXT: load i32
; LOWERED-LABEL: @reads(
; LOWERED: call __scc_bad_index
define i32 @reads(ptr %vector, i64 %i) sanitize_address {
  %element = call ptr @at(ptr %vector, i64 %i)
  %value = load i32, ptr %element
  ret i32 %value
}

; CHECK-LABEL: @takes_addresses(
; CHECK-NOT: @scc.check_index
; CHECK: ret i1
define i1 @takes_addresses(ptr %vector, ptr %palette, i64 %i) sanitize_address {
  %element = call ptr @at(ptr %vector, i64 %i)
  %red = call ptr @llvm.ptr.annotation(ptr %palette, ptr @field, ptr null, i32 0, ptr null)
  %cell = getelementptr inbounds [16 x i8], ptr %red, i64 0, i64 %i
  %same = icmp eq ptr %element, %cell
  ret i1 %same
}

; CHECK-LABEL: @writes_member(
; CHECK: call void @scc.check_index(i1 %{{.*}}, ptr %palette, i64 %i, i64 16,
; CHECK-NEXT: store i8
define void @writes_member(ptr %palette, i64 %i) sanitize_address {
  %red = call ptr @llvm.ptr.annotation(ptr %palette, ptr @field, ptr null, i32 0, ptr null)
  %cell = getelementptr inbounds [16 x i8], ptr %red, i64 0, i64 %i
  store i8 0, ptr %cell
  ret void
}
