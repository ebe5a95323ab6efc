; RUN: %scc-opt -passes=check-accesses,verify -S %s | FileCheck %s
; RUN: %scc-opt -passes=check-accesses -scc-stats -disable-output %s 2>&1 | FileCheck %s --check-prefix=STATS
; STATS: 15 accesses and 1 escapes: 8 checks emitted, 3 merged, 1 hoisted, 5 proved away
target triple = "x86_64-pc-linux-gnu"

declare void @unknown()

define void @cannot_free() {
  ret void
}

; One comparison serves both, and the slow path still judges each.
; CHECK-LABEL: @fields(
; CHECK: icmp sgt
; CHECK-NOT: icmp
; CHECK: push $$33\0A\09call __scc_slow_at"
; CHECK: push $$65601\0A\09call __scc_slow_at"
define void @fields(ptr %p) sanitize_address {
  store i32 0, ptr %p
  %second = getelementptr i8, ptr %p, i64 8
  store i64 0, ptr %second
  ret void
}

; CHECK-LABEL: @across_calls(
; CHECK: __scc_slow_{{[a-z]+}}_aside
; CHECK-NOT: __scc
; CHECK: call void @unknown()
; CHECK: __scc_slow_{{[a-z]+}}_aside
; CHECK-NOT: __scc
define void @across_calls(ptr %p) sanitize_address {
  store i32 0, ptr %p
  call void @cannot_free()
  store i32 1, ptr %p
  call void @unknown()
  store i32 2, ptr %p
  store i16 3, ptr %p
  ret void
}

; The end is loaded once, and the index is compared with the count of elements.
; CHECK-LABEL: @rising(
; CHECK: load i64
; CHECK: loop:
; CHECK-NOT: {{load i64|icmp}}
; CHECK: icmp uge i64 %i, %limit
; CHECK-NOT: {{load i64|icmp slt}}
; CHECK: __scc_slow_reload{{.*}}(ptr %p,
define void @rising(ptr %p) sanitize_address {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %cell = getelementptr i32, ptr %p, i64 %i
  %value = load i32, ptr %cell
  %next = add i64 %i, 1
  %done = icmp eq i32 %value, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @flags_prove_nothing(
; CHECK: %cell = getelementptr i8, ptr %p, i64 %last
; CHECK: jl .Lscc_retry
define void @flags_prove_nothing(ptr %p, i64 %length) sanitize_address {
  %last = sub nuw i64 %length, 1
  %cell = getelementptr inbounds nuw i8, ptr %p, i64 %last
  store i8 0, ptr %cell
  ret void
}

; CHECK-LABEL: @constant_bound(
; CHECK-NOT: load i64
; CHECK: icmp ugt i64 %{{.*}}, 255
; CHECK-NOT: icmp
; CHECK: call __scc_slow_bounded{{.*}}(ptr %table,
define void @constant_bound(i8 %small, i64 %large) sanitize_address {
  %table = alloca [256 x i8]
  %index = zext i8 %small to i64
  %proved = getelementptr i8, ptr %table, i64 %index
  store i8 0, ptr %proved
  %unproved = getelementptr i8, ptr %table, i64 %large
  store i8 0, ptr %unproved
  ret void
}

@order = constant [4 x i8] c"\00\03\01\02"

; CHECK-LABEL: @constant_table(
; CHECK-NOT: __scc_slow
; CHECK: store i8 0, ptr %fits
; CHECK: __scc_slow
define void @constant_table(i2 %step) sanitize_address {
  %four = alloca [4 x i8]
  %three = alloca [3 x i8]
  %wide = zext i2 %step to i64
  %entry = getelementptr i8, ptr @order, i64 %wide
  %place = load i8, ptr %entry
  %index = zext i8 %place to i64
  %fits = getelementptr i8, ptr %four, i64 %index
  store i8 0, ptr %fits
  br label %next
next:
  %may.not = getelementptr i8, ptr %three, i64 %index
  store i8 0, ptr %may.not
  ret void
}

@state = internal global [16 x i8] zeroinitializer

; Every caller passes at least 8 bytes.
; CHECK-LABEL: @knows_its_room(
; CHECK-NEXT: store i64 0, ptr %p
; CHECK: __scc_slow
; CHECK: store i8 0, ptr %ninth
define internal void @knows_its_room(ptr %p) sanitize_address {
  store i64 0, ptr %p
  %ninth = getelementptr i8, ptr %p, i64 8
  store i8 0, ptr %ninth
  ret void
}

define void @passes_globals() sanitize_address {
  call void @knows_its_room(ptr @state)
  call void @knows_its_room(ptr getelementptr (i8, ptr @state, i64 8))
  ret void
}
