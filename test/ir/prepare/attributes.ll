; RUN: %scc-opt -passes=prepare,verify -S %s | FileCheck %s
; RUN: %scc-opt -passes=prepare %s | %scc-opt -passes='default<O2>,check-accesses,seal,verify' -o %t.bc
; RUN: %scc-cc %t.bc -o %t && %t
target triple = "x86_64-pc-linux-gnu"

@chosen = ifunc i32 (), ptr @resolve

; CHECK: define i32 @zero() #[[CHECKED:[0-9]+]]
define i32 @zero() {
  ret i32 0
}

; CHECK: define ptr @resolve() #[[EXEMPT:[0-9]+]]
; CHECK-NEXT: call void @__scc_init()
define ptr @resolve() {
  ret ptr @zero
}

; CHECK: define void @exempt() #[[EXEMPT]]
define void @exempt() disable_sanitizer_instrumentation {
  ret void
}

; CHECK: define <4 x i32> @aligned(ptr %p) #[[VECTORS:[0-9]+]]
define <4 x i32> @aligned(ptr %p) {
  %v = load <4 x i32>, ptr %p, align 16
  ret <4 x i32> %v
}

; CHECK: define i32 @main() #[[CHECKED]]
define i32 @main() {
  %status = call i32 @chosen()
  ret i32 %status
}

; CHECK-DAG: attributes #[[CHECKED]] = { sanitize_address }
; CHECK-DAG: attributes #[[EXEMPT]] = { disable_sanitizer_instrumentation }
; CHECK-DAG: attributes #[[VECTORS]] = { sanitize_address "scc-vector-reads" }
