; REQUIRES: llvm-22+
; RUN: %scc-opt -passes=simplify-struct-reg-signatures,verify -S %s | FileCheck %s
%pair = type { i64, i64 }

; CHECK: @table = global ptr @swap
@table = global ptr @swap

; CHECK: declare void @external(ptr sret(%pair), i32 signext, ptr nonnull readonly captures(none) dereferenceable(12)) #[[MEMORY:[0-9]+]]
declare %pair @external(i32 signext, [3 x i32]) speculatable memory(none)
; CHECK: declare <4 x i32> @vector(<4 x i32>)
declare <4 x i32> @vector(<4 x i32>)
declare i32 @personality(...)
declare void @variadic(%pair, ...)

; CHECK-LABEL: define void @swap(ptr sret(%pair) %retVal, ptr nonnull readonly captures(none) dereferenceable(16) %p.ptr) !dbg
; CHECK-NEXT: %p = load %pair, ptr %p.ptr
; CHECK-NEXT: #dbg_value(%pair %p,
; CHECK: store %pair %r, ptr %retVal, {{.*}}!dbg ![[LINE:[0-9]+]]
; CHECK-NEXT: ret void, !dbg ![[LINE]]
define %pair @swap(%pair %p) !dbg !3 {
    #dbg_value(%pair %p, !6, !DIExpression(), !5)
  %a = extractvalue %pair %p, 0
  %r = insertvalue %pair %p, i64 %a, 1
  ret %pair %r, !dbg !5
}

; Temporaries go in the entry block, and a call that uses them is no longer a tail call.
; CHECK-LABEL: define i64 @indirect(
; CHECK-NEXT: entry:
; CHECK-NEXT: [[IN:%.*]] = alloca %pair
; CHECK-NEXT: [[OUT:%.*]] = alloca %pair
; CHECK: loop:
; CHECK-NEXT: store %pair zeroinitializer, ptr [[IN]]
; CHECK-NEXT: {{^}}  call void %f(ptr sret(%pair) [[OUT]], ptr {{.*}} [[IN]])
; CHECK-NEXT: %r = load %pair, ptr [[OUT]]
define i64 @indirect(ptr %f, i1 %again) {
entry:
  br label %loop
loop:
  %r = tail call %pair %f(%pair zeroinitializer)
  br i1 %again, label %loop, label %done
done:
  %x = extractvalue %pair %r, 0
  ret i64 %x
}

; CHECK-LABEL: define void @invokes(
; CHECK: invoke void @swap(ptr sret(%pair) [[OUT:%[a-z0-9]+]],
; CHECK-NEXT: to label %[[EDGE:.*]] unwind
; CHECK: [[EDGE]]:
; CHECK-NEXT: %r = load %pair, ptr [[OUT]]
; CHECK: phi %pair [ %r, %[[EDGE]] ], [ zeroinitializer, %entry ]
define %pair @invokes(i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %call, label %join
call:
  %r = invoke %pair @swap(%pair zeroinitializer) to label %join unwind label %pad
join:
  %v = phi %pair [ %r, %call ], [ zeroinitializer, %entry ]
  ret %pair %v
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; CHECK-LABEL: define void @forwards(
; CHECK: musttail call void @swap(ptr sret(%pair) %retVal, ptr {{.*}} %p.ptr)
; CHECK-NEXT: ret void
define %pair @forwards(%pair %p) {
  %r = musttail call %pair @swap(%pair %p)
  ret %pair %r
}

; CHECK-LABEL: define void @stays(
; CHECK: call { i32, i1 } @llvm.sadd.with.overflow.i32(
; CHECK: call { i32, i32 } asm
; CHECK: call void (ptr, ...) @variadic(ptr {{.*}}, i8 zeroext 1)
define void @stays(i32 %x) {
  %sum = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %x, i32 1)
  %time = call { i32, i32 } asm "rdtsc", "={ax},={dx}"()
  call void (%pair, ...) @variadic(%pair zeroinitializer, i8 zeroext 1)
  ret void
}

; CHECK: attributes #[[MEMORY]] = { memory(argmem: readwrite) }

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "swap.c", directory: "/")
!3 = distinct !DISubprogram(name: "swap", file: !2, type: !4, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 2, scope: !3)
!6 = !DILocalVariable(name: "p", arg: 1, scope: !3)
