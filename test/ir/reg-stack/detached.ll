; RUN: %scc-opt -passes=reg-stack,verify -scc-use-after-return-by-option -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

declare void @use(ptr)
declare i32 @setjmp(ptr) returns_twice

; All escaping locals that fit share one frame.
; CHECK-LABEL: @several(
; CHECK-DAG: %fallback = alloca [160 x i8], align 64
; CHECK-DAG: %huge.room = alloca
; CHECK: [[FRAME:%.*]] = call ptr @__scc_detach_frame(ptr %fallback, i64 2, i32 0)
; CHECK: %small = getelementptr i8, ptr [[FRAME]], i64 32
; CHECK: %aligned = getelementptr i8, ptr [[FRAME]], i64 128
; CHECK: store atomic ptr null, ptr %frame{{[0-9]+}} release
; CHECK-NEXT: ret void
define void @several() sanitize_address {
  %small = alloca [2 x i8]
  %aligned = alloca i32, align 64
  %huge = alloca [200000 x i8]
  call void @use(ptr %small)
  call void @use(ptr %aligned)
  call void @use(ptr %huge)
  ret void
}

; CHECK-LABEL: @comes_back(
; CHECK-NOT: __scc_detach_frame
; CHECK: ret void
define void @comes_back() sanitize_address {
  %buffer = alloca [200 x i8]
  call i32 @setjmp(ptr %buffer)
  ret void
}

; CHECK-LABEL: @on_error(
; CHECK-NOT: __scc_detach_frame
; CHECK: {{^}}error:
; CHECK-NEXT: call ptr @__scc_detach_frame(
; CHECK: {{^}}done:
; CHECK: store atomic ptr null
define void @on_error(i1 %failed) sanitize_address {
  %message = alloca [40 x i8]
  br i1 %failed, label %error, label %done
error:
  call void @use(ptr %message)
  br label %done
done:
  ret void
}

declare void @keeps_nothing(ptr nocapture)

; CHECK-LABEL: @never_kept(
; CHECK-NOT: __scc_detach_frame
; CHECK: ret void
define void @never_kept() sanitize_address {
  %buffer = alloca [200 x i8]
  call void @keeps_nothing(ptr %buffer)
  ret void
}
