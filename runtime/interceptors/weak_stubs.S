// All the stubs in one piece, for a link that cannot take them one by one from an archive.
#include "stub.h"

#define SCC_INTERCEPTED(name) stub name, .weak
#include <scc/intercepted.def>
