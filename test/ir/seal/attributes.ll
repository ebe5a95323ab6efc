; RUN: %scc-opt -passes=seal,verify -scc-explain=/bin/explain -S %s | FileCheck %s
; A sealed function, from this release or an earlier one, is never instrumented again.
; RUN: %scc-opt -passes=seal,prepare,check-accesses,verify -S %s | FileCheck %s --check-prefix=AGAIN
; AGAIN: @stored(
; AGAIN-NOT: call
target triple = "x86_64-pc-linux-gnu"

; CHECK: @__scc_explainer = weak hidden constant {{.*}} c"/bin/explain\00"

; CHECK: define i32 @checked(ptr %p) #[[SEALED:[0-9]+]]
define i32 @checked(ptr %p) sanitize_address memory(read) willreturn "scc-vector-reads" {
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK: define i32 @stored(ptr %p) #[[SEALED]]
define i32 @stored(ptr %p) sanitize_address "scc-sealed" {
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK: define void @exempt() #[[EXEMPT:[0-9]+]]
define void @exempt() disable_sanitizer_instrumentation willreturn {
  ret void
}

; CHECK: attributes #[[SEALED]] = { sanitize_address "scc-sealed" }
; CHECK: attributes #[[EXEMPT]] = { disable_sanitizer_instrumentation willreturn }
