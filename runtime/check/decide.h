// The second step of the slow path: is this access an error? Every reason to allow one is here, and
// each function is a pure function of its arguments.
#ifndef SCC_DECIDE_H
#define SCC_DECIDE_H

#include "lookup/place.h"
#include "objects/references.h"
#include "report/report.h"
#include "shared/access.h"
#include "shared/options.h"

enum scc_verdict {
  SCC_WRONG,

  // The access is valid.
  SCC_INSIDE_OWN_OBJECT, // the one that its base is in
  SCC_WITHIN_REACH,      // the bytes are valid, and the base is in no other object (reach.h)
  SCC_ACROSS_ARENA,      // raw memory, whatever pooled objects lie in it
  SCC_VECTOR_OVERHANG,   // an aligned vector read that touches a live object

  // It may be meant, and a false alarm is worse than a miss.
  SCC_TARGET_IS_MARKED,
  SCC_BASE_MAY_BE_NEIGHBOURS, // objects that touch leave it open which one the base came from
  SCC_LIBRARY_LEFT_OBJECT,    // unchecked code ran past an object that has no gap
  SCC_LOCAL_MAY_BE_GONE,      // unchecked code wrote into a stack that cannot be walked
  SCC_PROCESS_TITLE,          // it is written over argv's strings
  SCC_FIBER_SAVES_STACK,      // a coroutine copies its frames

  // The user does not want to hear of it.
  SCC_SWITCHED_OFF,
};

// What the look-up has found.
struct scc_evidence {
  struct scc_place origin; // at the base
  struct scc_place target; // at the address; `marked` also says so of unknown memory
  // What lies just before the base. Only needed where scc_steps_back_from_start holds.
  struct scc_object predecessor;
  // Whether the last byte is in a live object. Only needed for SCC_VECTOR_READ.
  bool ends_in_live_object;
  // Whether the target is a local that cannot be confirmed. Only needed for a library's access.
  bool is_on_other_stack;
  // Set if the base is a C++ reference that was bound outside its object.
  const struct scc_stray_reference *reference;
};

// What is only found out about an access that looks wrong, since it takes a walk of the stack.
struct scc_circumstances {
  const struct scc_options *options;
  bool is_process_title;
  bool saves_fiber_stack;
  bool wants_use_after_return; // where the frame was not detached
};

static inline bool scc_steps_back_from_start(const struct scc_access *access,
                                             const struct scc_object *origin) {
  return access->base == origin->start && access->address < access->base;
}

// For SCC_WRONG, each says in `report` what kind of error it is and which objects it is about.
enum scc_verdict scc_decide(const struct scc_access *access, const struct scc_evidence *evidence,
                            struct scc_report *report);
// The same where only the compiler knows the base's object: a member, a thread-local or a private local.
enum scc_verdict scc_decide_within(const struct scc_object *bound, const struct scc_access *access,
                                   const struct scc_evidence *evidence, struct scc_report *report);

// Whether a bad index into a member or a container also leaves the object around it, so that the check of
// the access itself, which follows, has more to say.
bool scc_has_better_report(const struct scc_object *bound, const struct scc_access *access,
                           const struct scc_evidence *evidence, const struct scc_options *options);

// The last word on any report about an access.
enum scc_verdict scc_reconsider(const struct scc_report *report,
                                const struct scc_circumstances *circumstances);

#endif
