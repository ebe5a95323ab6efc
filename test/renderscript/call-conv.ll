; RUN: %scc-opt -passes=rs-x86-64-call-conv,verify -S %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=WARNING --implicit-check-not=warning < %t
; WARNING: warning: cannot tell whether parameter 1 of 'unmangled'
%struct.rs_allocation = type { ptr, ptr, ptr, ptr }

; CHECK: declare i32 @_Z19rsAllocationGetDimX13rs_allocation(ptr byval(%struct.rs_allocation) align 8)
declare i32 @_Z19rsAllocationGetDimX13rs_allocation(ptr)
; CHECK: (ptr byval(%struct.rs_element) align 8, i32, ptr byval(%struct.rs_sampler) align 8, ptr byval(%struct.rs_script) align 8, ptr byval(%struct.rs_type) align 8)
declare void @_Z4four10rs_elementi10rs_sampler9rs_script7rs_type(ptr, i32, ptr, ptr, ptr)
; CHECK: @_Z22rsAllocationGetElement13rs_allocation(ptr sret(%struct.rs_allocation), ptr byval
declare void @_Z22rsAllocationGetElement13rs_allocation(ptr sret(%struct.rs_allocation), ptr)
; CHECK: @_Z11rsSetObjectP13rs_allocationS_(ptr, ptr byval
declare void @_Z11rsSetObjectP13rs_allocationS_(ptr, ptr)
; CHECK: @_Z13rsClearObjectP13rs_allocation(ptr){{$}}
declare void @_Z13rsClearObjectP13rs_allocation(ptr)
; CHECK: @_Z17rsForEachInternaliP14rs_script_calliiP13rs_allocation(i32, ptr, i32, i32, ptr){{$}}
declare void @_Z17rsForEachInternaliP14rs_script_calliiP13rs_allocation(i32, ptr, i32, i32, ptr)
; CHECK: @unmangled(ptr){{$}}
declare void @unmangled(ptr)
declare i32 @__gxx_personality_v0(...)

; CHECK: define void @_Z7defined13rs_allocation(ptr %given)
; CHECK: = call i32 @_Z19rsAllocationGetDimX13rs_allocation(ptr byval(%struct.rs_allocation) align 8 %given)
; CHECK: call void @llvm.memset.p0.i64(ptr %object,
; CHECK: invoke void @_Z11rsSetObjectP13rs_allocationS_(ptr %object, ptr byval(%struct.rs_allocation) align 8 %given)
define void @_Z7defined13rs_allocation(ptr %given) personality ptr @__gxx_personality_v0 {
  %object = alloca %struct.rs_allocation
  %width = tail call i32 @_Z19rsAllocationGetDimX13rs_allocation(ptr %given)
  call void @llvm.memset.p0.i64(ptr %object, i8 0, i64 32, i1 false)
  call void @unmangled(ptr %object)
  invoke void @_Z11rsSetObjectP13rs_allocationS_(ptr %object, ptr %given) to label %done unwind label %failed
done:
  ret void
failed:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}
