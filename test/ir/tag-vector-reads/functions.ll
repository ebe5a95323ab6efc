; RUN: %scc-opt -passes=tag-vector-reads,verify -S %s | FileCheck %s
; RUN: %scc-opt -passes=tag-vector-reads -scc-replace-asan -S %s | not grep '"scc-vector-'reads
target triple = "x86_64-pc-linux-gnu"

; CHECK: @aligned(ptr %p) #[[TAGGED:[0-9]+]]
define <4 x i32> @aligned(ptr %p) sanitize_address {
  %v = load <4 x i32>, ptr %p, align 16
  ret <4 x i32> %v
}

; CHECK: @unaligned(ptr %p) #[[PLAIN:[0-9]+]]
define <4 x i32> @unaligned(ptr %p) sanitize_address {
  %v = load <4 x i32>, ptr %p, align 4
  ret <4 x i32> %v
}

; CHECK: attributes #[[TAGGED]] = { sanitize_address "scc-vector-reads" }
; CHECK: attributes #[[PLAIN]] = { sanitize_address }
