; RUN: %scc-opt -passes=rs-retarget,verify -scc-renderscript -S %s | FileCheck %s
; RUN: not %scc-opt -passes=rs-retarget -disable-output %s 2>&1 | grep 'with -fscc-renderscript'
; CHECK: target triple = "x86_64-pc-linux-gnu"
target triple = "aarch64-none-linux-gnueabi"

; CHECK: declare void @_Z4takest(i16 signext, i16 zeroext)
declare void @_Z4takest(i16, i16)
declare void @host_register()

; CHECK: define zeroext i1 @kernel() #[[NATIVE:[0-9]+]]
define i1 @kernel() "target-features"="+neon" {
  call void @_Z4takest(i16 -1, i16 -1)
  call void @host_register()
  ret i1 true
}

; CHECK: attributes #[[NATIVE]] = { uwtable "frame-pointer"="all" }
