; Only functions whose every call is in sight change.
; RUN: %scc-opt -passes='simplify-struct-reg-signatures<internal>,verify' -S %s | FileCheck %s
%pair = type { i64, i64 }
@table = global ptr @address_taken

; CHECK: declare %pair @declared()
declare %pair @declared()

; CHECK: define internal fastcc void @private(ptr sret(%pair) %retVal)
; CHECK-NEXT: %r = call %pair @declared()
; CHECK-NEXT: store %pair %r, ptr %retVal, {{.*}}!nosanitize
define internal fastcc %pair @private() {
  %r = call %pair @declared()
  ret %pair %r
}

; CHECK: define %pair @exported()
; CHECK-NEXT: alloca %pair, {{.*}}!nosanitize
; CHECK-NEXT: call fastcc void @private(
define %pair @exported() {
  %r = tail call fastcc %pair @private()
  ret %pair %r
}

; CHECK: define internal %pair @address_taken()
define internal %pair @address_taken() {
  ret %pair zeroinitializer
}

; CHECK: define internal %pair @jumps()
; CHECK: define internal %pair @jumped_to()
define internal %pair @jumps() {
  %r = musttail call %pair @jumped_to()
  ret %pair %r
}
define internal %pair @jumped_to() {
  ret %pair zeroinitializer
}

; CHECK: define internal %pair @coroutine()
define internal %pair @coroutine() presplitcoroutine {
  ret %pair zeroinitializer
}
