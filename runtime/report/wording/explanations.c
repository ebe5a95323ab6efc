// The sentence that says what is wrong, with the values of one error.
#include "report/wording.h"

#include "lookup/lookup.h"
#include "objects/globals.h"

#include <signal.h>

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static void print_pool(const struct scc_object *object) {
  struct scc_object variable;
  scc_describe(object->pool, &variable);
  if (object->name)
    scc_print(" of the pool '%s'", object->name);
  else if (variable.kind == SCC_GLOBAL && variable.name)
    scc_print(" of the pool '%s' (0x%lx)", variable.name, object->pool);
  else if (object->pool)
    scc_print(" of the pool 0x%lx", object->pool);
}

static const char *noun_for(const struct scc_object *object) {
  switch (object->kind) {
  case SCC_HEAP:
    return "heap block";
  case SCC_STACK:
    return "local";
  case SCC_GLOBAL:
    return object->name || object->gapless ? "global" : "string literal";
  case SCC_THREAD_LOCAL:
    return "thread-local";
  case SCC_MAPPING:
    return object->file_hash ? "file mapping" : "anonymous mapping";
  case SCC_FIELD:
    return "field";
  default:
    return "object";
  }
}

void scc_print_object(const struct scc_object *object) {
  if (object->kind == SCC_ARGV) {
    scc_print("%s (%zu byte%s)", object->name, object->size, plural(object->size));
    return;
  }
  bool named = object->name && object->kind != SCC_POOLED;
  scc_print("%s ", named ? "the" : "a");
  if (object->size != SCC_SIZE_FORGOTTEN)
    scc_print("%zu-byte ", object->size);
  scc_print("%s", noun_for(object));
  if (named)
    scc_print(" '%s'", object->name);
  if (object->kind == SCC_POOLED)
    print_pool(object);
}

static void print_position(uintptr_t address, size_t size, const struct scc_object *object) {
  uintptr_t end = scc_end_of(object);
  if (object->size == SCC_SIZE_FORGOTTEN) {
    scc_print("is %s", address < object->start ? "before its start" : "in or next to it");
  } else if ((intptr_t)(address - object->start) < 0) {
    size_t distance = object->start - address;
    scc_print("is %zu byte%s before its start", distance, plural(distance));
  } else if (address >= end) {
    scc_print("is %zu byte%s past its end", address - end, plural(address - end));
  } else if ((ptrdiff_t)size < 0) {
    scc_print("starts at offset %zu and has a negative size", address - object->start);
  } else if (size > end - address) {
    size_t excess = size - (end - address);
    scc_print("starts at offset %zu and runs %zu byte%s past its end", address - object->start,
              excess, plural(excess));
  } else {
    scc_print("is at offset %zu", address - object->start);
  }
}

static void print_neighbour(const struct scc_report *report) {
  const struct scc_object *neighbour = &report->neighbour;
  if (neighbour->kind == SCC_NO_OBJECT || neighbour->state == SCC_VACANT ||
      !scc_contains(neighbour, report->address))
    return;
  if (neighbour->kind == SCC_HEAP && report->object.kind == SCC_HEAP) {
    scc_print(", inside another %s block", neighbour->state == SCC_LIVE ? "live" : "freed");
    return;
  }
  scc_print(", inside ");
  scc_print_object(neighbour);
}

static void print_overflow(const struct scc_report *report) {
  if (report->object.state == SCC_VACANT) {
    scc_print("The address is in the heap, but in no block.\n");
    return;
  }
  scc_print(report->may_dangle ? "The pointer leads to " : "The pointer came from ");
  scc_print_object(&report->object);
  scc_print("%s; %s ", report->object.state == SCC_LIVE ? "" : " that has ended",
            report->action == SCC_ESCAPING ? "as it escapes, it" : "the access");
  print_position(report->address, report->size, &report->object);
  print_neighbour(report);
  scc_print(".\n");
}

static void print_definition(const struct scc_object *global) {
  scc_print_object(global);
  scc_print(" of %s", scc_file_of(global->descriptor));
}

static void print_two_definitions(const struct scc_report *report) {
  scc_print("The process uses ");
  print_definition(&report->object);
  scc_print(" in place of ");
  print_definition(&report->neighbour);
  scc_print(".\nDefine it once, or make one of them static or hidden. detect_odr_violation=%d "
            "allows this.\n",
            report->object.size == report->neighbour.size);
}

static void print_dead_use(const struct scc_report *report) {
  const struct scc_object *object = &report->object;
  if (object->state == SCC_UNCONSTRUCTED) {
    scc_print("The access is to ");
    print_definition(object);
    scc_print(", from another file's initialiser, which may run before it is constructed.\n");
    return;
  }
  if (object->kind == SCC_POISONED) {
    scc_print("The program has poisoned the byte at 0x%lx, in ", object->start);
    scc_print_object(&report->neighbour);
    scc_print(".\n");
    return;
  }
  scc_print("The access is to ");
  scc_print_object(object);
  if (object->size != SCC_SIZE_FORGOTTEN)
    scc_print(", at offset %td,", (ptrdiff_t)(report->address - object->start));
  scc_print(" after %s.\n", object->state == SCC_RETURNED       ? "its function returned"
                            : object->state == SCC_OUT_OF_SCOPE ? "its scope ended"
                            : object->kind == SCC_POOLED        ? "it was released"
                                                                : "it was freed");
}

void scc_print_address(uintptr_t address, const struct scc_object *object) {
  if (object->kind == SCC_NO_OBJECT || object->state == SCC_VACANT) {
    scc_print("The address 0x%lx is in no known object.\n", address);
    return;
  }
  scc_print("The address 0x%lx belongs to ", address);
  scc_print_object(object);
  scc_print("%s, and ", object->state == SCC_LIVE ? "" : " that has ended");
  print_position(address, 0, object);
  scc_print(".\n");
}

const char *scc_allocator_name(unsigned allocator) {
  return allocator == SCC_NEW         ? "operator new"
         : allocator == SCC_NEW_ARRAY ? "operator new[]"
                                      : "malloc";
}

static void print_alignment(size_t alignment) {
  if (alignment)
    scc_print("an alignment of %zu", alignment);
  else
    scc_print("the default alignment");
}

static void print_wrong_delete(const struct scc_report *report) {
  if (report->size && report->size != report->object.size)
    scc_print("The block has %zu bytes, but is deleted as a type of %zu bytes.\n",
              report->object.size, report->size);
  if (report->other_size == report->object.alignment)
    return;
  scc_print("The block was allocated with ");
  print_alignment(report->object.alignment);
  scc_print(", but is deleted with ");
  print_alignment(report->other_size);
  scc_print(".\n");
}

static void print_signal(const struct scc_report *report) {
  if (report->signal != SIGSEGV && report->signal != SIGBUS)
    scc_print("%s\n", scc_meaning_of(SCC_SIGNAL));
  else if (report->action == SCC_NO_ACTION)
    scc_print("The processor rejected the address, which is far out of range or misaligned.\n");
  else if (report->address < SCC_PAGE)
    scc_print("The address is in the zero page: a null pointer was dereferenced.\n");
  else
    scc_print("The address is not mapped for this access.\n");
}

// `other` is the index, and `other_size` the size.
static void print_bad_index(const struct scc_report *report) {
  const char *type = report->object.name;
  scc_print("The %s uses ", report->action == SCC_WRITING ? "write" : "read");
  if (scc_starts_with(type, "std::optional"))
    scc_print("the value of an empty %s.\n", type);
  else
    scc_print("element %td of a %s whose size is %zu.\n", (ptrdiff_t)report->other, type,
              report->other_size);
}

void scc_print_explanation(const struct scc_report *report) {
  scc_begin_line("explanation");
  switch (report->error) {
  case SCC_OVERFLOW:
    (report->object.kind == SCC_CONTAINER ? print_bad_index : print_overflow)(report);
    break;
  case SCC_DEAD_USE:
    print_dead_use(report);
    break;
  case SCC_DOUBLE_FREE:
    scc_print("The pointer is to ");
    scc_print_object(&report->object);
    scc_print(" that was already freed.\n");
    break;
  case SCC_ALLOC_DEALLOC_MISMATCH:
    scc_print("The block came from %s, which does not pair with %s.\n",
              scc_allocator_name(report->object.allocator), report->function);
    break;
  case SCC_DELETE_SIZE_MISMATCH:
    print_wrong_delete(report);
    break;
  case SCC_OVERLAP:
    scc_print("The ranges [0x%lx, 0x%lx) and [0x%lx, 0x%lx) overlap.\n", report->address,
              report->address + report->size, report->other, report->other + report->other_size);
    break;
  case SCC_SIGNAL:
    print_signal(report);
    break;
  case SCC_ALLOCATION_TOO_BIG:
    scc_print("The requested allocation size 0x%zx exceeds the maximum, 0x%zx.\n", report->size,
              report->other_size);
    break;
  case SCC_OUT_OF_MEMORY:
    scc_print("The allocator is out of memory, trying to allocate 0x%zx bytes.\n", report->size);
    break;
  case SCC_SIZE_OVERFLOW:
    scc_print("The size, %zu times %zu, does not fit in a size_t.\n", report->other_size,
              report->size);
    break;
  case SCC_BAD_ALIGNMENT:
    scc_print("%s takes no alignment of %zu.\n", report->function, report->other_size);
    break;
  case SCC_ODR_VIOLATION:
    print_two_definitions(report);
    break;
  case SCC_MISSING_ARGUMENT:
    scc_print("The format asks for %zu argument%s, but the call passes %zu.\n", report->size,
              plural(report->size), report->other_size);
    break;
  case SCC_UNINITIALIZED:
    scc_print_uninitialized(report);
    break;
  default:
    scc_print("%s\n", scc_meaning_of(report->error));
  }
  if (report->error == SCC_BAD_FREE || report->error == SCC_BAD_USABLE_SIZE ||
      report->error == SCC_INVALID_POINTER_PAIR)
    scc_print_address(report->address, &report->object);
  if (report->error == SCC_INVALID_POINTER_PAIR)
    scc_print_address(report->other, &report->neighbour);
  if (report->error == SCC_STACK_OVERFLOW)
    scc_print_largest_frames(&report->site);
}
