// Objects that a program carves out of larger ones, and the pools that group them.
#include "mirrors.h"
#include "registry.h"
#include "shared/metadata.h"
#include "shared/notices.h"
#include "shared/shadow.h"
#include "stacks/depot.h"

#include <scc/pool.h>

// A program may have functions of its own by these names.
#pragma weak pool_register
#pragma weak pool_register_global
#pragma weak pool_register_stack
#pragma weak pool_reregister
#pragma weak pool_set_name
#pragma weak pool_set_parent
#pragma weak pool_unregister
#pragma weak pool_unregister_all
#pragma weak pool_unregister_from
#pragma weak pool_unregister_stack
#pragma weak nullstrlen

size_t nullstrlen(const char *s) { return s ? scc_length(s) : 0; }

// A ring of a pool's live objects, in the order of their registration.
struct scc_pool_link {
  struct scc_pool_link *older, *newer;
  struct scc_record *record;
  uint64_t serial;
};

struct pool {
  struct scc_node node; // [address, address + 1)
  struct scc_pool_link objects;
  struct pool *parent, *first_child, *next_sibling, **back_link;
  const char *name;
};

// The pool that released objects are moved to.
#define GRAVEYARD ((const void *)1)

static struct pool *find_pool(const void *address) {
  return (struct pool *)scc_tree_find(scc_control.registry.pools, (uintptr_t)address);
}

static struct pool *get_pool(const void *address) {
  struct pool *pool = find_pool(address);
  if (pool)
    return pool;
  pool = scc_take_spare(&scc_control.registry.spare_pools, sizeof *pool);
  pool->node.low = (uintptr_t)address;
  pool->node.high = pool->node.low + 1;
  pool->objects.older = pool->objects.newer = &pool->objects;
  scc_tree_insert(&scc_control.registry.pools, &pool->node);
  return pool;
}

void scc_leave_pool(struct scc_record *record) {
  struct scc_pool_link *link = record->pool_link;
  link->older->newer = link->newer;
  link->newer->older = link->older;
  record->pool_link = 0;
  _Static_assert(sizeof *link == sizeof(struct scc_node), "links and nodes share their spares");
  scc_give_spare(&scc_control.registry.spare_nodes, link);
}

static void join_pool(struct pool *pool, struct scc_record *record) {
  struct scc_pool_link *link = scc_take_spare(&scc_control.registry.spare_nodes, sizeof *link);
  *link = (struct scc_pool_link){pool->objects.older, &pool->objects, record,
                                 ++scc_control.registry.pool_clock};
  link->older->newer = link->newer->older = record->pool_link = link;
}

static bool can_hold(const struct scc_record *record, const struct scc_object *object) {
  const struct scc_object *outer = &record->object;
  // An object of the same pool has been released in some way that we were not told of.
  bool is_sibling = record->pool_link && outer->pool == object->pool;
  return scc_is_live(outer) && !is_sibling && object->start >= outer->start &&
         scc_end_of(object) <= scc_end_of(outer);
}

static void add_object(void *pool, struct scc_object *object) {
  struct scc_record *parent = scc_record_to_nest_in(object->start);
  if (parent && !parent->pool_link && parent->object.kind != SCC_POOLED &&
      !can_hold(parent, object))
    return; // It sticks out of a real object, whose bounds say more.
  if (!parent && scc_in_slabs(object->start))
    return;
  for (parent = parent ? scc_innermost_record(parent, object->start) : 0;
       parent && !can_hold(parent, object);)
    parent = parent->parent;
  // An empty object takes up a byte, unless a neighbour has it: it may be a mark to release from.
  const struct scc_record *there =
      scc_as_record(scc_tree_find(*scc_records_in(parent), object->start));
  if (!object->size && there && scc_is_live(&there->object))
    return;
  struct pool *owner = get_pool(pool);
  object->name = owner->name;
  if (scc_control.options.verbosity && object->kind == SCC_POOLED)
    scc_announce_pool(owner->name);
  struct scc_range extent = {object->start, object->start + scc_max(object->size, 1)};
  join_pool(owner, scc_add_record(parent, object, extent));
}

static void register_as(enum scc_kind kind, void *pool, void *p, size_t size,
                        struct scc_frame caller) {
  if (!p || (uintptr_t)p >= SCC_ADDRESS_LIMIT || size > SCC_ADDRESS_LIMIT - (uintptr_t)p)
    return;
  struct scc_object object = {.start = (uintptr_t)p,
                              .size = size,
                              .pool = (uintptr_t)pool,
                              .allocated_at = scc_record_own_stack(&caller),
                              .kind = kind,
                              .gapless = true};
  if (!scc_lock_registry())
    return;
  add_object(pool, &object);
  scc_unlock_registry();
}

void pool_register(void *pool, void *p, size_t size) {
  register_as(SCC_POOLED, pool, p, size, SCC_CALLER());
}

void pool_register_stack(void *pool, void *p, size_t size) {
  register_as(SCC_STACK, pool, p, size, SCC_CALLER());
}

void pool_register_global(void *pool, void *p, size_t size) {
  register_as(SCC_GLOBAL, pool, p, size, SCC_CALLER());
}

// Pools nest, so several objects may start at `p`: take the named pool's, else the innermost. Some
// allocators release without naming a pool.
static struct scc_record *find_object(const void *pool, const void *p) {
  struct scc_record *record = scc_outermost_record((uintptr_t)p), *innermost = 0;
  for (record = record ? scc_innermost_record(record, (uintptr_t)p) : 0; record;
       record = record->parent) {
    if (!record->pool_link || record->object.state != SCC_LIVE ||
        record->object.start != (uintptr_t)p)
      continue;
    if (record->object.pool == (uintptr_t)pool)
      return record;
    innermost = innermost ? innermost : record;
  }
  return !pool || (innermost && !innermost->object.pool) ? innermost : 0;
}

static void end_object(struct scc_record *record, scc_stack_id freed_at) {
  // Nothing would tell us when unknown memory, a stack above all, is put to another use.
  if (record->object.kind != SCC_POOLED || !record->parent) {
    scc_remove_record(record);
    return;
  }
  scc_end_record(record, SCC_FREED, freed_at);
  join_pool(get_pool(GRAVEYARD), record);
  scc_control.registry.has_released = true;
}

void __scc_pool_forget_released(void) {
  if (!__atomic_load_n(&scc_control.registry.has_released, __ATOMIC_RELAXED) ||
      !scc_lock_registry())
    return;
  for (struct scc_pool_link *ring = &get_pool(GRAVEYARD)->objects; ring->older != ring;)
    scc_remove_record(ring->older->record);
  scc_control.registry.has_released = false;
  scc_unlock_registry();
}

// Returns the pool that the object was in, or else `pool`.
static void *unregister(void *pool, void *p, uint64_t up_to_serial, struct scc_frame caller) {
  scc_stack_id freed_at = p ? scc_record_own_stack(&caller) : 0;
  if (!p || !scc_lock_registry())
    return pool;
  struct scc_record *record = find_object(pool, p);
  if (record && record->pool_link->serial <= up_to_serial) {
    pool = pool ? pool : (void *)record->object.pool;
    end_object(record, freed_at);
  }
  scc_unlock_registry();
  return pool;
}

void pool_unregister(void *pool, void *p) { unregister(pool, p, UINT64_MAX, SCC_CALLER()); }

void pool_unregister_stack(void *pool, void *p) { unregister(pool, p, UINT64_MAX, SCC_CALLER()); }

void pool_reregister(void *pool, void *new_p, void *old_p, size_t size) {
  if (!new_p && size)
    return;
  unregister(pool, old_p, UINT64_MAX, SCC_CALLER());
  register_as(SCC_POOLED, pool, new_p, size, SCC_CALLER());
}

uint64_t __scc_pool_clock(void) {
  return __atomic_load_n(&scc_control.registry.pool_clock, __ATOMIC_RELAXED);
}

void __scc_pool_reregister(void *pool, void *new_p, void *old_p, size_t size, uint64_t clock) {
  if (!new_p && size)
    return;
  pool = unregister(pool, old_p, clock, SCC_CALLER());
  register_as(SCC_POOLED, pool, new_p, size, SCC_CALLER());
}

void __scc_pool_resize(void *p, size_t size) {
  if (!p || size > SCC_ADDRESS_LIMIT || !scc_lock_registry())
    return;
  const struct scc_record *record = find_object(0, p);
  if (record && record->object.size != size) {
    struct scc_object resized = record->object;
    resized.size = size;
    resized.nests = false;
    add_object((void *)resized.pool, &resized);
  }
  scc_unlock_registry();
}

static void end_objects_from(struct pool *pool, uint64_t serial, scc_stack_id freed_at) {
  while (pool->objects.older != &pool->objects && pool->objects.older->serial >= serial)
    end_object(pool->objects.older->record, freed_at);
}

void pool_unregister_from(void *pool, void *p) {
  scc_stack_id freed_at = scc_record_own_stack(&SCC_CALLER());
  if (!p || !scc_lock_registry())
    return;
  const struct scc_record *first = find_object(pool, p);
  if (first)
    end_objects_from(find_pool((void *)first->object.pool), first->pool_link->serial, freed_at);
  scc_unlock_registry();
}

static void orphan(struct pool *pool) {
  if (!pool->parent)
    return;
  *pool->back_link = pool->next_sibling;
  if (pool->next_sibling)
    pool->next_sibling->back_link = pool->back_link;
  pool->parent = 0;
}

static void end_pool(struct pool *pool, scc_stack_id freed_at) {
  for (struct pool *child; (child = pool->first_child);) {
    orphan(child);
    end_pool(child, freed_at);
  }
  end_objects_from(pool, 0, freed_at);
}

void pool_unregister_all(void *pool) {
  scc_stack_id freed_at = scc_record_own_stack(&SCC_CALLER());
  if (!scc_lock_registry())
    return;
  struct pool *found = find_pool(pool);
  if (found)
    end_pool(found, freed_at);
  scc_unlock_registry();
}

void pool_set_parent(void *pool, void *parent) {
  if (!scc_lock_registry())
    return;
  struct pool *child = get_pool(pool);
  orphan(child);
  if (parent && parent != pool) {
    child->parent = get_pool(parent);
    child->back_link = &child->parent->first_child;
    child->next_sibling = *child->back_link;
    if (child->next_sibling)
      child->next_sibling->back_link = &child->next_sibling;
    *child->back_link = child;
  }
  scc_unlock_registry();
}

void pool_set_name(void *pool, const char *name) {
  if (!name || !scc_lock_registry())
    return;
  struct pool *named = get_pool(pool);
  if (!named->name || !scc_is_same_text(named->name, name))
    named->name = scc_keep_text(name);
  scc_unlock_registry();
}
