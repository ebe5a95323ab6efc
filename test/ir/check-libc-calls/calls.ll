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
; CHECK-NEXT: %done = notail call i64 @[[WRAPPER:scc.wrapper.read.*]](i32 0, ptr %to, i64 100, ptr %to)
define void @after(ptr %to) sanitize_address {
  %done = call i64 @read(i32 0, ptr %to, i64 100)
  ret void
}

; CHECK-LABEL: @for_newer_processors(
; CHECK-NOT: @[[WRAPPER]](
; CHECK: ret
define void @for_newer_processors(ptr %to) sanitize_address "target-features"="+avx2" {
  %done = call i64 @read(i32 0, ptr %to, i64 100)
  ret void
}

; CHECK-LABEL: @known_to_fit(
; CHECK-NEXT: call i64 @read(
; CHECK-NEXT: ret
@buffer = global i64 0
define void @known_to_fit() sanitize_address {
  call i64 @read(i32 0, ptr @buffer, i64 8)
  ret void
}

; CHECK-LABEL: @compared_inline(
; CHECK: icmp ugt i64 40,
; CHECK: call i32 @pthread_mutex_lock(
; CHECK: call void @__scc_libc_bytes(ptr @{{.*}}, ptr %mutex, ptr %mutex, i64 40, i64 1)
declare i32 @pthread_mutex_lock(ptr)
define void @compared_inline(ptr %mutex) sanitize_address {
  call i32 @pthread_mutex_lock(ptr %mutex)
  ret void
}

; CHECK-LABEL: @another_prototype(
; CHECK-NEXT: call i32 @getline(
; CHECK-NEXT: ret
define void @another_prototype(ptr %line) sanitize_address {
  call i32 @getline(ptr %line, i32 80)
  ret void
}

; CHECK: define internal i64 @[[WRAPPER]](
; CHECK: call void @__scc_libc_watch(ptr {{.*}}, ptr %3, ptr %1, i64 %2, i64 1, i64 1, ptr %state)
; CHECK: call i64 @read(
; CHECK: call void @__scc_libc_watched(
