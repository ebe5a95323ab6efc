// Finds the row of kinds.def for an error.
#include "report/wording.h"

#include "shared/control.h"

#include <signal.h>
#include <string.h>

// Arrays and not pointers, which every checked module would have to relocate.
static const struct {
  char name[33], weakness[77], meaning[72];
} kinds[] = {
#define SCC_KIND(value, name, weakness, meaning, cure) {name, weakness, meaning},
#include "report/kinds.def"
};

static enum scc_error narrow_overflow(const struct scc_object *object) {
  static const uint8_t by_object[] = {
      [SCC_NO_OBJECT] = SCC_OVERFLOW,           [SCC_HEAP] = SCC_HEAP_OVERFLOW,
      [SCC_STACK] = SCC_LOCAL_OVERFLOW,         [SCC_GLOBAL] = SCC_GLOBAL_OVERFLOW,
      [SCC_ARGV] = SCC_ARGV_OVERFLOW,           [SCC_THREAD_LOCAL] = SCC_GLOBAL_OVERFLOW,
      [SCC_MAPPING] = SCC_MAPPING_OVERFLOW,     [SCC_POOLED] = SCC_POOL_OVERFLOW,
      [SCC_FIELD] = SCC_MEMBER_OVERFLOW,        [SCC_POISONED] = SCC_DEAD_USE,
      [SCC_CONTAINER] = SCC_CONTAINER_OVERFLOW,
  };
  return by_object[object->kind];
}

static enum scc_error narrow_dead_use(const struct scc_object *object) {
  if (object->kind == SCC_POISONED)
    return SCC_DEAD_USE;
  if (object->state == SCC_UNCONSTRUCTED)
    return SCC_USE_BEFORE_CONSTRUCTION;
  if (object->kind == SCC_STACK)
    return object->state == SCC_RETURNED ? SCC_USE_AFTER_RETURN : SCC_USE_AFTER_SCOPE;
  return object->kind == SCC_POOLED ? SCC_USE_AFTER_RELEASE : SCC_USE_AFTER_FREE;
}

static enum scc_error narrow(const struct scc_report *report) {
  if (report->error == SCC_DELETE_SIZE_MISMATCH && scc_starts_with(report->function, "free"))
    return SCC_FREE_SIZE_MISMATCH;
  return report->error == SCC_OVERFLOW   ? narrow_overflow(&report->object)
         : report->error == SCC_DEAD_USE ? narrow_dead_use(&report->object)
                                         : report->error;
}

// ASan goes by what lies at the address, and has more names for that.
static enum scc_error narrow_as_asan(const struct scc_report *report) {
  enum scc_error error = narrow(report);
  bool is_access = report->error == SCC_OVERFLOW || report->error == SCC_DEAD_USE;
  if (is_access && (ptrdiff_t)report->size < 0)
    return SCC_NEGATIVE_SIZE;
  if (scc_lands_in_freed_neighbour(report))
    return SCC_USE_AFTER_FREE;
  if (error == SCC_LOCAL_OVERFLOW && report->object.has_variable_size)
    return SCC_VLA_OVERFLOW;
  if (error == SCC_LOCAL_OVERFLOW && report->address < report->object.start)
    return SCC_LOCAL_UNDERFLOW;
  if (error == SCC_DEAD_USE && scc_is_container(report->neighbour.start))
    return SCC_CONTAINER_OVERFLOW;
  if (error == SCC_BAD_ALIGNMENT && scc_is_same_text(report->function, "aligned_alloc"))
    return SCC_BAD_ALIGNED_ALLOC;
  if (error == SCC_BAD_ALIGNMENT && scc_is_same_text(report->function, "posix_memalign"))
    return SCC_BAD_POSIX_MEMALIGN;
  return error;
}

const char *scc_own_kind_of(const struct scc_report *report) {
  return report->error == SCC_SIGNAL ? sigabbrev_np(report->signal) : kinds[narrow(report)].name;
}

const char *scc_kind_of(const struct scc_report *report) {
  return scc_control.options.asan_wording && report->error != SCC_SIGNAL
             ? kinds[narrow_as_asan(report)].name
             : scc_own_kind_of(report);
}

const char *scc_meaning_of(enum scc_error error) { return kinds[error].meaning; }

static const char *weakness_of_signal(const struct scc_report *report) {
  if (report->signal != SIGSEGV)
    return report->signal == SIGFPE ? "369: Divide By Zero" : "";
  return report->action && report->address < SCC_PAGE
             ? "476: NULL Pointer Dereference"
             : "119: Improper Restriction of Operations within the Bounds of a Memory Buffer";
}

const char *scc_weakness_of(const struct scc_report *report) {
  if (report->error == SCC_OVERFLOW)
    return report->action == SCC_ESCAPING  ? "823: Use of Out-of-range Pointer Offset"
           : report->action == SCC_WRITING ? kinds[SCC_HEAP_OVERFLOW].weakness
                                           : "125: Out-of-bounds Read";
  if (report->error == SCC_BAD_FREE && report->object.kind == SCC_HEAP)
    return "761: Free of Pointer not at Start of Buffer";
  return report->error == SCC_SIGNAL ? weakness_of_signal(report) : kinds[narrow(report)].weakness;
}

bool scc_is_kind(const char *text) {
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    if (i != SCC_SIGNAL && scc_is_same_text(text, kinds[i].name))
      return true;
  return false;
}
