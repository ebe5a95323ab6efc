// Keeps code from different versions of scc-clang out of one process. Both functions end the process
// with a line that says what to rebuild, and both work before relocation is complete.
#ifndef SCC_VERSIONS_H
#define SCC_VERSIONS_H

// For the objects in this module that the linker could not refuse by their stamp.
void scc_refuse_stale_objects(void);

// For a control block that another module has set up.
void scc_refuse_other_runtime(void);

#endif
