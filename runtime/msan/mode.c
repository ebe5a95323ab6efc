// Alone in its file, so that naming it to the linker is what makes a program pose as MSan.
#include <stdbool.h>

const bool __scc_poses_as_msan = true;
