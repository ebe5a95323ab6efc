; RUN: %scc-opt -passes=mark-uses,verify -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK-LABEL: @decides(
; CHECK-NOT: @scc.use.i32(i32 %shifted.away
; CHECK: call void @scc.use.i32(i32 %tested, i32 0)
; CHECK-NOT: @scc.use
; CHECK: ret void
define void @decides(ptr %p, ptr %q) sanitize_address {
  %shifted.away = load i32, ptr %p
  %tested = load i32, ptr %q
  %copied = load i32, ptr %p
  store i32 %copied, ptr %q
  %high = shl i32 %shifted.away, 8
  %both = xor i32 %high, %tested
  %low = and i32 %both, 255
  %is.zero = icmp eq i32 %low, 0
  br i1 %is.zero, label %end, label %end
end:
  ret void
}
