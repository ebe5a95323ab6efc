// The number that the linker gives a module, by which its debug information can be found later.
#ifndef SCC_BUILD_ID_H
#define SCC_BUILD_ID_H

#include "draft.h"

// Appends " (BuildId: 1f0c...)" for the module that holds `address`, if it has one.
void scc_append_build_id(struct scc_text *text, uintptr_t address);

#endif
