; RUN: %scc-opt -passes=check-libc-calls,verify -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

declare ptr @__strcpy_chk(ptr, ptr, i64)
declare i64 @read(i32, ptr, i64)
declare i32 @getline(ptr, i32)

; CHECK-LABEL: @before(
; CHECK: call void @__scc_libc_copy(ptr @{{.*}}, ptr %base, ptr %to, ptr %from, ptr %from, i64 -1, i64 0)
; CHECK-NEXT: call ptr @__strcpy_chk(ptr %to, ptr %from, i64 9)
define void @before(ptr %base, i64 %offset, ptr %from) sanitize_address {
  %to = getelementptr i8, ptr %base, i64 %offset
  call ptr @__strcpy_chk(ptr %to, ptr %from, i64 9)
  ret void
}

; CHECK-LABEL: @after(
; CHECK-NEXT: %done = call i64 @read(
; CHECK-NEXT: call void @__scc_libc_received(ptr @{{.*}}, ptr %to, ptr %to, i64 %done, i64 100)
define void @after(ptr %to) sanitize_address {
  %done = call i64 @read(i32 0, ptr %to, i64 100)
  ret void
}

; CHECK-LABEL: @another_prototype(
; CHECK-NEXT: call i32 @getline(
; CHECK-NEXT: ret
define void @another_prototype(ptr %line) sanitize_address {
  call i32 @getline(ptr %line, i32 80)
  ret void
}
