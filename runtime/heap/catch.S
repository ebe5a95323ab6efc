// try { return function(a, b); } catch (...) { return 0; }, which C cannot say.
  .text
  .globl scc_call_or_null
  .hidden scc_call_or_null
  .type scc_call_or_null, @function
scc_call_or_null:
  .cfi_startproc
  .cfi_personality 0x9b, personality // indirect, pc-relative, 4 bytes
  .cfi_lsda 0x1b, handlers           // pc-relative, 4 bytes
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  mov %rdi, %rax
  mov %rsi, %rdi
  mov %rdx, %rsi
.Ltry:
  call *%rax
.Ltried:
  jmp .Ldone
.Lcaught:
  mov %rax, %rdi
  call __cxa_begin_catch@PLT
  call __cxa_end_catch@PLT
  xor %eax, %eax
.Ldone:
  pop %rbp
  .cfi_def_cfa_offset 8
  ret
  .cfi_endproc
  .size scc_call_or_null, . - scc_call_or_null

  .section .gcc_except_table, "a", @progbits
  .p2align 2
handlers:
  .byte 0xff // Landing pads count from the function's start.
  .byte 0x9b // The encoding of types,
  .uleb128 .Ltypes_end - .Lafter_types_offset
.Lafter_types_offset:
  .byte 0x01 // and of call sites: ULEB128.
  .uleb128 .Lsites_end - .Lsites
.Lsites:
  .uleb128 .Ltry - scc_call_or_null, .Ltried - .Ltry, .Lcaught - scc_call_or_null, 1
.Lsites_end:
  .byte 1, 0 // The one action: catch type 1,
  .long 0    // which is any type.
.Ltypes_end:

  .section .data.rel.ro, "aw", @progbits
  .p2align 3
personality:
  .quad __gxx_personality_v0

  .section .note.GNU-stack, "", @progbits
