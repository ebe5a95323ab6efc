#include "wording.h"

#include "draft.h"
#include "hints.h"
#include "lookup/lookup.h"
#include "objects/globals.h"
#include "shared/control.h"
#include "stacks/depot.h"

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

// As in "a 40-byte heap block" or "the 8-byte local 'name'".
static void print_object(const struct scc_object *object) {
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
  print_object(neighbour);
}

static void print_overflow(const struct scc_report *report) {
  if (report->object.state == SCC_VACANT) {
    scc_print("The address is in the heap, but in no block.\n");
    return;
  }
  scc_print(report->may_dangle ? "The pointer leads to " : "The pointer came from ");
  print_object(&report->object);
  scc_print("%s; %s ", report->object.state == SCC_LIVE ? "" : " that has ended",
            report->action == SCC_ESCAPING ? "as it escapes, it" : "the access");
  print_position(report->address, report->size, &report->object);
  print_neighbour(report);
  scc_print(".\n");
}

static void print_definition(const struct scc_object *global) {
  print_object(global);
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
    print_object(&report->neighbour);
    scc_print(".\n");
    return;
  }
  scc_print("The access is to ");
  print_object(object);
  if (object->size != SCC_SIZE_FORGOTTEN)
    scc_print(", at offset %td,", (ptrdiff_t)(report->address - object->start));
  scc_print(" after %s.\n", object->state == SCC_RETURNED       ? "its function returned"
                            : object->state == SCC_OUT_OF_SCOPE ? "its scope ended"
                            : object->kind == SCC_POOLED        ? "it was released"
                                                                : "it was freed");
}

static void print_address(uintptr_t address, const struct scc_object *object) {
  if (object->kind == SCC_NO_OBJECT || object->state == SCC_VACANT) {
    scc_print("The address 0x%lx is in no known object.\n", address);
    return;
  }
  scc_print("The address 0x%lx belongs to ", address);
  print_object(object);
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
    scc_print("The program received a fatal signal.\n");
  else if (report->action == SCC_NO_ACTION)
    scc_print("The processor rejected the address, which is far out of range or misaligned.\n");
  else if (report->address < SCC_PAGE)
    scc_print("The address is in the zero page: a null pointer was dereferenced.\n");
  else
    scc_print("The address is not mapped for this access.\n");
}

static void print_uninitialized(const struct scc_report *report) {
  static const char purposes[][32] = {[SCC_DECIDES] = "decides a branch",
                                      [SCC_ADDRESSES] = "forms an address",
                                      [SCC_SIZES] = "gives a size",
                                      [SCC_IS_PASSED] = "is given to the library",
                                      [SCC_GOES_OUT] = "is written out"};
  scc_print("A value that was never written %s.", purposes[report->other_size]);
  if (report->other || report->object.kind != SCC_NO_OBJECT)
    scc_print(" It comes from ");
  if (report->other)
    scc_print("the member '%s'%s", (const char *)report->other,
              report->object.kind == SCC_NO_OBJECT ? "." : " in ");
  if (report->object.kind != SCC_NO_OBJECT) {
    print_object(&report->object);
    if (report->address != report->object.start)
      scc_print(", at offset %zu", report->address - report->object.start);
    scc_print(".");
  }
  scc_print("\n");
}

static void print_explanation(const struct scc_report *report) {
  switch (report->error) {
  case SCC_OVERFLOW:
    print_overflow(report);
    break;
  case SCC_DEAD_USE:
    print_dead_use(report);
    break;
  case SCC_DOUBLE_FREE:
    scc_print("The pointer is to ");
    print_object(&report->object);
    scc_print(" that was already freed.\n");
    break;
  case SCC_BAD_FREE:
    scc_print("The pointer is not one that an allocator returned.\n");
    print_address(report->address, &report->object);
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
  case SCC_STACK_OVERFLOW:
    scc_print("The thread has run out of stack.\n");
    scc_print_largest_frames(&report->site);
    break;
  case SCC_BAD_USABLE_SIZE:
    scc_print("The pointer is not to a live block.\n");
    print_address(report->address, &report->object);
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
    print_uninitialized(report);
    break;
  case SCC_INVALID_POINTER_PAIR:
    scc_print("The pointers that are compared or subtracted are not into one object.\n");
    print_address(report->address, &report->object);
    print_address(report->other, &report->neighbour);
    break;
  }
}

static void print_history(const char *event, scc_stack_id id) {
  if (!id)
    return;
  scc_print("%s by thread T%u at:\n", event, scc_stack_by_id(id)->thread);
  scc_print_recorded_stack(id);
}

static void print_origins(const struct scc_object *object) {
  print_history(object->kind == SCC_POOLED ? "released" : "freed", object->freed_at);
  print_history("allocated", object->allocated_at);
  if (object->unconfirmed && object->name) {
    scc_print("declared at:\n");
    scc_print_frame(0, object->tag_site);
  }
}

static uint32_t thread_of(scc_stack_id id) { return id ? scc_stack_by_id(id)->thread : 0; }

// Says where each thread in the report was created, and so on for its creator.
static void print_threads(uint32_t current, const struct scc_object *object) {
  enum { MOST_THREADS = 8 };
  uint32_t threads[MOST_THREADS] = {current, thread_of(object->freed_at),
                                    thread_of(object->allocated_at)};
  for (size_t i = 0, count = 3; i < count; i++) {
    scc_stack_id origin = *scc_origin_of_thread(threads[i]);
    for (size_t earlier = 0; earlier < i; earlier++)
      origin = threads[earlier] == threads[i] ? 0 : origin;
    if (!origin)
      continue;
    scc_print("Thread T%u created by T%u here:\n", threads[i], thread_of(origin));
    scc_print_recorded_stack(origin);
    if (count < MOST_THREADS)
      threads[count++] = thread_of(origin);
  }
}

// The weakness's number in MITRE's Common Weakness Enumeration, with its title.
static const char *weakness_of(const struct scc_report *report) {
  bool writes = report->action == SCC_WRITING;
  switch (report->error) {
  case SCC_OVERFLOW:
    if (report->action == SCC_ESCAPING)
      return "823: Use of Out-of-range Pointer Offset";
    return writes ? "787: Out-of-bounds Write" : "125: Out-of-bounds Read";
  case SCC_DEAD_USE:
    if (report->object.state == SCC_UNCONSTRUCTED)
      return "665: Improper Initialization";
    return report->object.state == SCC_FREED ? "416: Use After Free"
                                             : "825: Expired Pointer Dereference";
  case SCC_DOUBLE_FREE:
    return "415: Double Free";
  case SCC_BAD_FREE:
    return report->object.kind == SCC_HEAP ? "761: Free of Pointer not at Start of Buffer"
                                           : "590: Free of Memory not on the Heap";
  case SCC_ALLOC_DEALLOC_MISMATCH:
  case SCC_DELETE_SIZE_MISMATCH:
    return "762: Mismatched Memory Management Routines";
  case SCC_ALLOCATION_TOO_BIG:
  case SCC_OUT_OF_MEMORY:
    return "789: Memory Allocation with Excessive Size Value";
  case SCC_SIZE_OVERFLOW:
    return "190: Integer Overflow or Wraparound";
  case SCC_BAD_ALIGNMENT:
  case SCC_BAD_USABLE_SIZE:
  case SCC_OVERLAP:
    return "475: Undefined Behavior for Input to API";
  case SCC_STACK_OVERFLOW:
    return "674: Uncontrolled Recursion";
  case SCC_ODR_VIOLATION:
    return "758: Reliance on Undefined, Unspecified, or Implementation-Defined Behavior";
  case SCC_INVALID_POINTER_PAIR:
    return "469: Use of Pointer Subtraction to Determine Size";
  case SCC_MISSING_ARGUMENT:
    return "685: Function Call With Incorrect Number of Arguments";
  case SCC_UNINITIALIZED:
    return "457: Use of Uninitialized Variable";
  case SCC_SIGNAL:
    if (report->signal != SIGSEGV)
      return report->signal == SIGFPE ? "369: Divide By Zero" : 0;
    return report->action && report->address < SCC_PAGE
               ? "476: NULL Pointer Dereference"
               : "119: Improper Restriction of Operations within the Bounds of a Memory Buffer";
  }
  return 0;
}

static void note_picture(const struct scc_report *report) {
  const struct scc_object *object = &report->object, *neighbour = &report->neighbour;
  if (report->error > SCC_DEAD_USE || object->size == SCC_SIZE_FORGOTTEN ||
      object->state == SCC_VACANT || object->kind == SCC_POISONED)
    return;
  scc_print(SCC_NOTE "picture %lx %zx %lx %zx", report->address, report->size, object->start,
            object->size);
  if (scc_is_live(neighbour) && scc_contains(neighbour, report->address))
    scc_print(" %lx %zx", neighbour->start, neighbour->size);
  scc_print("\n");
}

static void print_kind(const struct scc_report *report) {
  if (report->error == SCC_OVERLAP || report->error == SCC_SIZE_OVERFLOW)
    scc_print("%s-", report->function);
  scc_print("%s", scc_kind_of(report));
}

static void print_action(const struct scc_report *report) {
  if (report->action == SCC_FREEING)
    scc_print("FREE of 0x%lx", report->address);
  else if (report->action == SCC_ESCAPING)
    scc_print("ESCAPE of 0x%lx", report->address);
  else if (report->action == SCC_CALLING)
    scc_print("CALL at pc 0x%lx", report->site.pc);
  else if (report->action == SCC_NO_ACTION)
    scc_print("FAULT at pc 0x%lx", report->site.pc);
  else if (report->error == SCC_UNINITIALIZED && !report->size)
    scc_print("USE at pc 0x%lx", report->site.pc);
  else if (!report->size)
    scc_print("%s at 0x%lx", report->action == SCC_WRITING ? "WRITE" : "READ", report->address);
  else
    scc_print("%s of size %td at 0x%lx", report->action == SCC_WRITING ? "WRITE" : "READ",
              (ptrdiff_t)report->size, report->address);
  scc_print(" thread T%u", scc_current_thread().number);
  if (report->function)
    scc_print(" in %s", report->function);
  scc_print("\n");
}

// ClusterFuzz tells a null dereference from a wild one by these very words of ASan's.
static void print_signal_as_asan(const struct scc_report *report, long process) {
  scc_print(" on unknown address");
  if (report->action != SCC_NO_ACTION || (report->signal != SIGSEGV && report->signal != SIGBUS))
    scc_print(" 0x%012lx", report->address);
  scc_print(" (pc 0x%012lx bp 0x%012lx sp 0x%012lx T%u)\n", report->site.pc, report->site.fp,
            report->site.sp, scc_current_thread().number);
  if (report->action != SCC_NO_ACTION)
    scc_print("==%ld==The signal is caused by a %s memory access.\n", process,
              report->action == SCC_WRITING ? "WRITE" : "READ");
}

static const char *tool_for(const struct scc_report *report) {
  const char *name = scc_control.options.uninitialized_tool_name;
  return name && report->error == SCC_UNINITIALIZED ? name : scc_tool_name();
}

void scc_print_headline(const struct scc_report *report) {
  long process = scc_syscall(SYS_getpid);
  scc_print("==%ld==ERROR: %s: ", process, tool_for(report));
  print_kind(report);
  if (report->error == SCC_SIGNAL && scc_control.options.asan_wording)
    print_signal_as_asan(report, process);
  else if (report->error == SCC_UNINITIALIZED && !report->address) // A local that is in a register.
    scc_print("\n");
  else
    scc_print(" on address 0x%lx\n", report->address);
  if (report->error != SCC_ODR_VIOLATION && report->error != SCC_INVALID_POINTER_PAIR)
    print_action(report);
}

void scc_print_details(const struct scc_report *report) {
  bool interrupted = report->signal != 0;
  scc_print_live_stack(&report->site, interrupted);
  scc_print(SCC_NOTE "source\n");
  print_explanation(report);
  note_picture(report);
  print_history("the reference was bound", report->bound_at);
  const struct scc_object *object =
      report->object.kind == SCC_POISONED ? &report->neighbour : &report->object;
  print_origins(object);
  if (scc_lands_in_freed_neighbour(report))
    print_history("the other block was freed", report->neighbour.freed_at);
  print_threads(scc_current_thread().number, object);
  scc_print_hints(report);
  if (weakness_of(report))
    scc_print("CWE-%s\n", weakness_of(report));
  scc_print("SUMMARY: %s: ", tool_for(report));
  print_kind(report);
  scc_print(" ");
  scc_print_location(report->site.pc - !interrupted);
  scc_print("\n");
}

void scc_print_whereabouts(uintptr_t address, const struct scc_object *object) {
  print_address(address, object);
  print_origins(object);
}
