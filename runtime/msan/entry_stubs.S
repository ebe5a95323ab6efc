// The entry points that compiled code calls from its rare paths. Their C halves are in entry.c and
// border.c.
#include "check/stubs.inc"

  .text
popping_stub __scc_load_unwritten, scc_enter_load, 3, has_result=1
popping_stub __scc_load_and_use, scc_enter_load_and_use, 4
popping_stub __scc_store_unwritten, scc_enter_store, 3
popping_stub __scc_use_value, scc_enter_use, 3
popping_stub __scc_pass_values, scc_enter_pass, 3
popping_stub __scc_return_value, scc_enter_return, 1
popping_stub __scc_enter, scc_enter_function, 3, has_result=1
plain_stub __scc_resume, scc_enter_resume, has_result=1

  .section .note.GNU-stack, "", @progbits
