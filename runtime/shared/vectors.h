// The slow path owes its caller every vector register, so it reaches libc only through this.
#ifndef SCC_VECTORS_H
#define SCC_VECTORS_H

void scc_with_vectors_saved(void (*function)(void *), void *argument);

#endif
