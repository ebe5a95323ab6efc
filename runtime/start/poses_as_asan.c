// Alone in its file, so that naming it to the linker is what turns the option on.
#include <stdbool.h>

const bool __scc_poses_as_asan = true;
