// Two rules about globals that no single file can check.
//
// One definition: if a library and its program both define `counters`, the loader binds both to the
// program's, whatever size the library expects. The library's constructors run first, so its
// descriptor waits in a tree, under the address that it is bound to, for the other to be registered.
//
// Order of initialisation: while a file's C++ initialisers run, the globals that other files have yet
// to construct count as dead. With strict_init_order, so do those that they have constructed.
#include "start.h"

#include "objects/globals.h"
#include "objects/registry.h"
#include "report/report.h"
#include "report/suppressions.h"
#include "shared/shadow.h"

struct watched_global {
  struct scc_node node; // [address, address + 1)
  const struct scc_global *descriptor;
  bool is_constructed;
};

static struct watched_global *watched_from(struct scc_node *tree, uintptr_t address) {
  return (struct watched_global *)scc_tree_from(tree, address);
}

static void watch(struct scc_node **tree, uintptr_t address, const struct scc_global *descriptor) {
  if (scc_tree_find(*tree, address))
    return;
  struct watched_global *global =
      scc_take_spare(&scc_control.registry.spare_watched_globals, sizeof *global);
  *global = (struct watched_global){{.low = address, .high = address + 1}, descriptor, false};
  scc_tree_insert(tree, &global->node);
}

static void stop_watching(struct scc_node **tree, uintptr_t address,
                          const struct scc_global *descriptor) {
  struct watched_global *global = (struct watched_global *)scc_tree_find(*tree, address);
  if (global && global->descriptor == descriptor) {
    scc_tree_remove(tree, &global->node);
    scc_give_spare(&scc_control.registry.spare_watched_globals, global);
  }
}

// The descriptor of the unique global that starts at `address`, or null.
static const struct scc_global *unique_global_at(uintptr_t address) {
  const struct scc_record *record = scc_outermost_record(address);
  if (!record || record->object.kind != SCC_GLOBAL || record->object.gapless ||
      record->object.start != address)
    return 0;
  const struct scc_global *descriptor = record->object.descriptor;
  return descriptor->flags & SCC_GLOBAL_UNIQUE ? descriptor : 0;
}

// Another definition that is bound to the same address, or null. A copy relocation also overrides a
// library's global, but has no descriptor.
static const struct scc_global *find_rival(const struct scc_global *descriptor, uintptr_t bound) {
  struct scc_node **overridden = &scc_control.registry.overridden_globals;
  const struct scc_global *winner = unique_global_at(bound);
  if (winner && winner != descriptor)
    return winner;
  const struct watched_global *waiting = (struct watched_global *)scc_tree_find(*overridden, bound);
  if (!waiting && !winner)
    watch(overridden, bound, descriptor);
  return waiting ? waiting->descriptor : 0;
}

// Two equal definitions come of linking one archive twice, and mostly work.
static bool is_violation(const struct scc_object *one, const struct scc_object *other) {
  return (scc_control.options.detect_odr_violation == 2 || one->size != other->size) &&
         !scc_suppresses_name("odr_violation", one->name);
}

static void check_definition(const struct scc_global *descriptor, struct scc_frame site) {
  uintptr_t bound = scc_bound_address_of(descriptor);
  if (!scc_lock_registry())
    return;
  const struct scc_global *rival = find_rival(descriptor, bound);
  scc_unlock_registry();
  if (!rival)
    return;
  struct scc_object ours = scc_object_of(descriptor), theirs = scc_object_of(rival);
  if (is_violation(&ours, &theirs))
    scc_report(&(struct scc_report){.error = SCC_ODR_VIOLATION,
                                    .site = site,
                                    .address = bound,
                                    .object = ours.start == bound ? ours : theirs,
                                    .neighbour = ours.start == bound ? theirs : ours});
}

static bool checks_order(void) {
  return scc_control.options.check_initialization_order || scc_control.options.strict_init_order;
}

void scc_start_globals(void) {
  for (const struct scc_global *each = 0; (each = scc_next_global(each));)
    scc_register_global(each);
  for (const struct scc_global *each = 0; (each = scc_next_global(each));) {
    if (each->flags & SCC_GLOBAL_UNIQUE && scc_control.options.detect_odr_violation)
      check_definition(each, SCC_CALLER());
    if (each->flags & SCC_GLOBAL_CONSTRUCTED && checks_order() && scc_lock_registry()) {
      watch(&scc_control.registry.constructed_globals, scc_object_of(each).start, each);
      scc_unlock_registry();
    }
  }
}

static void forget_globals(void) {
  if (&scc_has_process_part || !scc_lock_registry()) // An executable is never closed.
    return;
  struct scc_registry_state *registry = &scc_control.registry;
  for (const struct scc_global *each = 0; (each = scc_next_global(each));) {
    if (each->flags & SCC_GLOBAL_UNIQUE)
      stop_watching(&registry->overridden_globals, scc_bound_address_of(each), each);
    if (each->flags & SCC_GLOBAL_CONSTRUCTED)
      stop_watching(&registry->constructed_globals, scc_object_of(each).start, each);
    scc_unregister_global(each);
  }
  scc_unlock_registry();
}

// After the module's own destructors.
__attribute__((used,
               section(".fini_array.00000"))) static void (*const slot)(void) = forget_globals;

static void set_state(const struct watched_global *global, enum scc_state state) {
  struct scc_record *record = scc_outermost_record(global->node.low);
  if (record && record->object.descriptor == global->descriptor && record->object.state != state) {
    record->object.state = state;
    scc_clear_shadow(record->node.low, record->node.high);
  }
}

// `file` is the one whose initialisers are about to run, or null once they have.
static void set_states(const char *file) {
  if (!scc_control.registry.constructed_globals || !scc_lock_registry())
    return;
  struct scc_node *tree = scc_control.registry.constructed_globals;
  for (struct watched_global *global = watched_from(tree, 0); global;
       global = watched_from(tree, global->node.high)) {
    bool is_in_file = scc_file_of(global->descriptor) == file;
    global->is_constructed |= is_in_file;
    bool may_be_used =
        !file || is_in_file || (global->is_constructed && !scc_control.options.strict_init_order);
    set_state(global, may_be_used ? SCC_LIVE : SCC_UNCONSTRUCTED);
  }
  scc_unlock_registry();
}

void __scc_begin_initializers(const char *file) { set_states(file); }

void __scc_end_initializers(void) { set_states(0); }
