; RUN: %scc-opt -passes=seal,allow-shrink-wrapping,verify -S %s | FileCheck %s
; RUN: echo 'int f(int *p) { return *p; }' | %scc-cc -x c - -O2 -flto -S -o - | FileCheck %s --check-prefix=LTO
; LTO: attributes #0 = {{.*}} sanitize_address
target triple = "x86_64-pc-linux-gnu"

; CHECK: Attrs: noinline uwtable{{$}}
; CHECK-NEXT: @with_tables
define void @with_tables() sanitize_address uwtable {
  ret void
}

; A report would lose its caller.
; CHECK: Attrs: sanitize_address{{$}}
; CHECK-NEXT: @without_tables
define void @without_tables() sanitize_address {
  ret void
}
