; The wrapper that RenderScript's front end writes for `show`, with typed pointers.
target datalayout = "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"
target triple = "aarch64-none-linux-gnueabi"

%struct.rs_allocation = type { i64, i64, i64, i64 }
%struct.rs_type = type { i64, i64, i64, i64 }
%arguments = type { i32, [4 x i8], %struct.rs_allocation, %struct.rs_type }

declare void @show(i32, %struct.rs_allocation*, %struct.rs_type*)

define void @.helper_show(%arguments* %packed) {
  %count.field = getelementptr inbounds %arguments, %arguments* %packed, i32 0, i32 0
  %count = load i32, i32* %count.field
  %allocation = getelementptr inbounds %arguments, %arguments* %packed, i32 0, i32 2
  %type = getelementptr inbounds %arguments, %arguments* %packed, i32 0, i32 3
  call void @show(i32 %count, %struct.rs_allocation* %allocation, %struct.rs_type* %type)
  ret void
}
