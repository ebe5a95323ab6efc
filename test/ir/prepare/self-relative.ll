; RUN: %scc-opt -passes=prepare,verify -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

%buffer = type { [8 x i8], i64 }

; CHECK-LABEL: @relative(
; CHECK: [[BASE:%.*]] = call ptr asm "", "=r,0"(ptr %sum)
; CHECK: load i8, ptr [[BASE]]
define i8 @relative(ptr %this) {
  %member = getelementptr %buffer, ptr %this, i32 0, i32 1
  %offset = load i64, ptr %member
  %sum = getelementptr inbounds i8, ptr %this, i64 %offset
  %byte = load i8, ptr %sum
  ret i8 %byte
}

; CHECK-LABEL: @indexed(
; CHECK-NOT: asm
; CHECK: load i8, ptr %sum
define i8 @indexed(ptr %this) {
  %member = getelementptr %buffer, ptr %this, i32 0, i32 1
  %length = load i64, ptr %member
  %bytes = getelementptr %buffer, ptr %this, i32 0, i32 0
  %sum = getelementptr inbounds i8, ptr %bytes, i64 %length
  %byte = load i8, ptr %sum
  ret i8 %byte
}
