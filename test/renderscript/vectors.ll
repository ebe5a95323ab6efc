; RUN: %scc-opt -passes=rs-vectors,verify -S %s | FileCheck %s
target triple = "x86_64-pc-linux-gnu"

; CHECK: declare i16 @two_bytes(double)
declare <2 x i8> @two_bytes(<2 x float>)
; CHECK: declare <3 x double> @_Z4fabsDv3_d(ptr byval(<4 x i64>) align 32)
declare void @_Z4fabsDv3_d(ptr sret(<3 x double>), ptr)
; CHECK: declare <3 x float> @_Z9untouchedPDv4_d(ptr)
declare <3 x float> @_Z9untouchedPDv4_d(ptr)

; CHECK-LABEL: define i32 @three_bytes(
; CHECK: shufflevector <3 x i8> %{{.*}}, <3 x i8> zeroinitializer, <4 x i32>
; CHECK: ret i32
define <3 x i8> @three_bytes(ptr %p) {
  %pixel = call <3 x i8> @private(ptr %p)
  ret <3 x i8> %pixel
}

; CHECK-LABEL: define internal <3 x i8> @private(
define internal <3 x i8> @private(ptr %p) {
  %pixel = load <3 x i8>, ptr %p
  ret <3 x i8> %pixel
}

; CHECK-LABEL: define void @calls(
; CHECK: [[RESULT:%.*]] = call <3 x double> @_Z4fabsDv3_d(ptr byval(<4 x i64>) align 32 %vector)
; CHECK: store <3 x double> [[RESULT]], ptr %out
; CHECK: call double %pointer(double
define void @calls(ptr %out, ptr %in, ptr %pointer) {
  call void @_Z4fabsDv3_d(ptr sret(<3 x double>) %out, ptr %in)
  %shorts = call <3 x i16> %pointer(<2 x i32> zeroinitializer)
  ret void
}
