// Nothing refers to this file, so it is linked only where the whole archive is: into executables.
#include <stdbool.h>

const bool __scc_poses_as_asan = true;
