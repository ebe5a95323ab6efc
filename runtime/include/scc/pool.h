/* Tells scc-clang's runtime about objects that a program carves out of larger ones.
 *
 * All functions are thread-safe and ignore a null `p`. A pool is any address that identifies one,
 * and may be null. The SCC_POOL_ macros call the functions in a checked build and vanish in any
 * other, so that this file can be copied into a project. */
#ifndef SCC_POOL_H
#define SCC_POOL_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes [p, p + size) an object, at any alignment. It nests in a live object that is larger and
 * contains it, and replaces whatever else it overlaps. */
void pool_register(void *pool, void *p, size_t size);
/* The same for memory that reports should call a local or a global. */
void pool_register_stack(void *pool, void *p, size_t size);
void pool_register_global(void *pool, void *p, size_t size);

/* Ends the object that starts at `p`. */
void pool_unregister(void *pool, void *p);
void pool_unregister_stack(void *pool, void *p);
/* Ends the object at `p` and those registered in the pool after it, as a stack allocator does. */
void pool_unregister_from(void *pool, void *p);
/* Ends all objects of the pool, and of the pools below it. */
void pool_unregister_all(void *pool);

/* Follows a reallocation. A null `new_p` with a non-zero size is a failure, and keeps `old_p`. */
void pool_reregister(void *pool, void *new_p, void *old_p, size_t size);

/* Names the pool in reports. The text is copied. */
void pool_set_name(void *pool, const char *name);
/* Puts `pool` below `parent`, until the parent's objects are ended. */
void pool_set_parent(void *pool, void *parent);

/* Registers the strings and vectors of the arguments and the environment. Returns `argv`. */
void *poolargvregister(int argc, char **argv);

/* strlen, but 0 for a null pointer. */
size_t nullstrlen(const char *s);

#ifdef __cplusplus
}
#endif

/* scc-clang predefines no macro of its own; it is told by a header that only it can find. */
#if defined(__has_include)
#if __has_include(<scc-clang-checks.h>)
#define SCC_POOL_CALL(call) call
#endif
#endif
#ifndef SCC_POOL_CALL
#define SCC_POOL_CALL(call) ((void)0)
#endif

#define SCC_POOL_REGISTER(pool, p, size) SCC_POOL_CALL(pool_register(pool, p, size))
#define SCC_POOL_UNREGISTER(pool, p) SCC_POOL_CALL(pool_unregister(pool, p))
#define SCC_POOL_UNREGISTER_FROM(pool, p) SCC_POOL_CALL(pool_unregister_from(pool, p))
#define SCC_POOL_UNREGISTER_ALL(pool) SCC_POOL_CALL(pool_unregister_all(pool))
#define SCC_POOL_REREGISTER(pool, new_p, old_p, size)                                              \
  SCC_POOL_CALL(pool_reregister(pool, new_p, old_p, size))
#define SCC_POOL_SET_NAME(pool, name) SCC_POOL_CALL(pool_set_name(pool, name))
#define SCC_POOL_SET_PARENT(pool, parent) SCC_POOL_CALL(pool_set_parent(pool, parent))

#endif
