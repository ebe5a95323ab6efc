; RUN: %scc-opt -passes=rs-invoke-helper,verify -S %s | FileCheck %s
%struct.rs_allocation.1 = type { ptr, ptr, ptr, ptr }
%struct.rs_element = type { ptr, ptr, ptr, ptr }
%struct.rs_sampler = type { ptr, ptr, ptr, ptr }
%struct.rs_script = type { ptr, ptr, ptr, ptr }
%struct.rs_type = type { ptr, ptr, ptr, ptr }
%struct.matrix = type { [16 x float] }
%all = type { %struct.rs_allocation.1, i32, [4 x i8], %struct.rs_element, %struct.rs_sampler, %struct.rs_script, %struct.rs_type, %struct.matrix }

declare void @all(ptr, i32, ptr, ptr, ptr, ptr, ptr)

; CHECK-LABEL: define void @.helper_all(
; CHECK:      call void @_Z11rsSetObjectP13rs_allocationS_(ptr %packed, ptr %packed)
; CHECK-NEXT: call void @_Z11rsSetObjectP10rs_elementS_(ptr %element, ptr %element)
; CHECK-NEXT: call void @_Z11rsSetObjectP10rs_samplerS_(ptr %sampler, ptr %sampler)
; CHECK-NEXT: call void @_Z11rsSetObjectP9rs_scriptS_(ptr %script, ptr %script)
; CHECK-NEXT: call void @_Z11rsSetObjectP7rs_typeS_(ptr %type, ptr %type)
; CHECK-NEXT: call void @all(
define void @.helper_all(ptr %packed) {
  %count.field = getelementptr %all, ptr %packed, i32 0, i32 1
  %count = load i32, ptr %count.field
  %element = getelementptr %all, ptr %packed, i32 0, i32 3
  %sampler = getelementptr %all, ptr %packed, i32 0, i32 4
  %script = getelementptr %all, ptr %packed, i32 0, i32 5
  %type = getelementptr %all, ptr %packed, i32 0, i32 6
  %matrix = getelementptr %all, ptr %packed, i32 0, i32 7
  call void @all(ptr %packed, i32 %count, ptr %element, ptr %sampler, ptr %script, ptr %type, ptr %matrix)
  ret void
}

; CHECK-LABEL: define void @no_helper(
; CHECK-NOT: rsSetObject
; CHECK: ret
define void @no_helper(ptr %packed) {
  %type = getelementptr %all, ptr %packed, i32 0, i32 6
  call void @all(ptr %type, i32 0, ptr %type, ptr %type, ptr %type, ptr %type, ptr %type)
  ret void
}

; Only the overloads that are used are declared.
; RUN: sed 's/ptr %%script, ptr %%type/ptr null, ptr %%type/' %s | %scc-opt -passes=rs-invoke-helper -S | not grep rs_scriptS_
