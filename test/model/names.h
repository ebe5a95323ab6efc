// The runtime's inner functions, under the names that its archives give them.
#pragma redefine_extname scc_poison __scc_own_poison
#pragma redefine_extname scc_room __scc_own_room
#pragma redefine_extname scc_unpoison __scc_own_unpoison
