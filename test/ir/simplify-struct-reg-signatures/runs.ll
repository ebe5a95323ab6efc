; The transformed program computes the tenth Fibonacci number, as the original does.
; RUN: %scc-opt -passes=simplify-struct-reg-signatures,verify %s -o %t.bc
; RUN: %clang-cc -Wno-override-module %t.bc -o %t && %t | FileCheck %s
; RUN: %scc-opt -passes='simplify-struct-reg-signatures<internal>,verify' %s -o %t.bc
; RUN: %clang-cc -Wno-override-module -O2 %t.bc -o %t && %t | FileCheck %s
; CHECK: 55 89
%pair = type { i64, i64 }
@format = constant [9 x i8] c"%ld %ld\0A\00"
@step = global ptr @advance
declare i32 @printf(ptr, ...)

define %pair @advance(%pair %p) {
  %a = extractvalue %pair %p, 0
  %b = extractvalue %pair %p, 1
  %sum = add i64 %a, %b
  %half = insertvalue %pair poison, i64 %b, 0
  %next = insertvalue %pair %half, i64 %sum, 1
  ret %pair %next
}

define internal %pair @repeat(%pair %p, i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %stop, label %more
stop:
  ret %pair %p
more:
  %f = load ptr, ptr @step
  %next = call %pair %f(%pair %p)
  %left = sub i32 %n, 1
  %r = tail call %pair @repeat(%pair %next, i32 %left)
  ret %pair %r
}

define i32 @main() {
  %r = call %pair @repeat(%pair { i64 0, i64 1 }, i32 10)
  %a = extractvalue %pair %r, 0
  %b = extractvalue %pair %r, 1
  call i32 (ptr, ...) @printf(ptr @format, i64 %a, i64 %b)
  ret i32 0
}
