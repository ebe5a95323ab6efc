// The records of every object that is neither a slab's slot nor a local. One of those two gets a
// record too, a mirror, once something nests in it. Whoever changes a record holds the registry's
// lock. The functions that only find records may also be called without it, as reading.h explains.
#ifndef SCC_REGISTRY_H
#define SCC_REGISTRY_H

#include "base/tree.h"
#include "shared/control.h"

struct scc_record {
  struct scc_node node; // the object and its gaps
  struct scc_object object;
  struct scc_record *parent;
  struct scc_node *children;     // records
  struct scc_poison_map *poison; // only in an outermost record that has had any
  struct scc_pool_link *pool_link;
};

// False in a signal handler that interrupted the lock's holder.
bool scc_lock_registry(void);
void scc_unlock_registry(void);

// Under `ulimit -s unlimited` the libraries lie where some unused addresses have their shadow.
bool scc_has_shadow(uintptr_t address);

static inline bool scc_is_slot(uintptr_t address) {
  return scc_in_slabs(address) && scc_control.services.describe_slot;
}

static inline struct scc_record *scc_as_record(struct scc_node *node) {
  return (struct scc_record *)node;
}

static inline struct scc_node **scc_records_in(struct scc_record *parent) {
  return parent ? &parent->children : &scc_control.registry.records;
}

// The lowest outermost record that ends above `address`.
static inline struct scc_record *scc_record_from(uintptr_t address) {
  return scc_as_record(scc_tree_from(scc_control.registry.records, address));
}

static inline struct scc_record *scc_outermost_record(uintptr_t address) {
  return scc_as_record(scc_tree_find(scc_control.registry.records, address));
}

// A block of -fscc-heap=system that is not in the registry, and that touches the granule of `address`.
static inline struct scc_record *scc_loose_block_near(uintptr_t address) {
  return scc_control.services.find_loose_block ? scc_control.services.find_loose_block(address) : 0;
}

// The deepest record at `address` inside `record`, which may be `record` itself.
struct scc_record *scc_innermost_record(struct scc_record *record, uintptr_t address);

// Replaces whatever in `parent` overlaps `extent`. A null parent stands for the address space.
struct scc_record *scc_add_record(struct scc_record *parent, const struct scc_object *object,
                                  struct scc_range extent);

// Keeps the record, so that a later use can be explained, but forgets what nests in it.
void scc_end_record(struct scc_record *record, enum scc_state state, scc_stack_id freed_at);

void scc_remove_record(struct scc_record *record);
// The same, for memory whose shadow is now someone else's business.
void scc_drop_record(struct scc_record *record);

// Makes the shadow of the outermost range ask again, and removes the records that overlap it.
void scc_forget_range(struct scc_range range);

// Zeroed bookkeeping memory, recycled through a list of one size.
void *scc_take_spare(void **spares, size_t size);
void scc_give_spare(void **spares, void *memory);

// Takes a pooled object off its pool's list. Defined in pool.c.
void scc_leave_pool(struct scc_record *record);

#endif
