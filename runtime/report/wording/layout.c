// Puts a report together from its parts.
#include "report/wording.h"

#include "report/collector.h"
#include "shared/control.h"
#include "stacks/depot.h"

#include <signal.h>
#include <stdio.h>

static void print_history(const char *role, const char *event, scc_stack_id id) {
  if (!id)
    return;
  scc_begin_line("heading");
  scc_print("%s by thread T%u at:\n", event, scc_stack_by_id(id)->thread);
  scc_print_recorded_stack(role, id);
}

void scc_print_origins(const struct scc_object *object) {
  if (object->name && object->kind != SCC_POOLED)
    SCC_ADD_RECORD("object", object->name);
  print_history("freed", object->kind == SCC_POOLED ? "released" : "freed", object->freed_at);
  print_history("allocated", "allocated", object->allocated_at);
  if (object->unconfirmed && object->name) {
    SCC_ADD_RECORD("line", "heading", "declared at:");
    scc_print_lone_frame("declared", object->tag_site);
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
    scc_begin_line("heading");
    scc_print("Thread T%u created by T%u here:\n", threads[i], thread_of(origin));
    scc_print_recorded_stack("thread", origin);
    if (count < MOST_THREADS)
      threads[count++] = thread_of(origin);
  }
}

static void note_picture(const struct scc_report *report) {
  const struct scc_object *object = &report->object, *neighbour = &report->neighbour;
  if (report->error > SCC_DEAD_USE || object->size == SCC_SIZE_FORGOTTEN ||
      object->state == SCC_VACANT || object->kind == SCC_POISONED || object->kind == SCC_CONTAINER)
    return;
  bool is_hit = scc_is_live(neighbour) && scc_contains(neighbour, report->address);
  SCC_ADD_RECORD("picture", SCC_NUMBER(report->address), SCC_NUMBER(report->size),
                 SCC_NUMBER(object->start), SCC_NUMBER(object->size),
                 is_hit ? SCC_NUMBER(neighbour->start) : 0,
                 is_hit ? SCC_NUMBER(neighbour->size) : 0);
}

enum { KIND_ROOM = 128 };

static const char *full_kind(char room[static KIND_ROOM], const struct scc_report *report) {
  if (report->error != SCC_OVERLAP && report->error != SCC_SIZE_OVERFLOW)
    return scc_kind_of(report);
  snprintf(room, KIND_ROOM, "%s-%s", report->function, scc_kind_of(report));
  return room;
}

static void print_action(const struct scc_report *report) {
  scc_begin_line("access");
  if (report->action == SCC_FREEING)
    scc_print("FREE of 0x%lx", report->address);
  else if (report->action == SCC_ESCAPING)
    scc_print("ESCAPE of 0x%lx", report->address);
  else if (report->action == SCC_CALLING)
    scc_print("CALL at pc 0x%lx", report->site.pc);
  else if (report->action == SCC_NO_ACTION)
    scc_print("FAULT at pc 0x%lx", report->site.pc);
  else if (report->error == SCC_UNINITIALIZED)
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
  if (report->action == SCC_NO_ACTION)
    return;
  scc_begin_line("title");
  scc_print("==%ld==The signal is caused by a %s memory access.\n", process,
            report->action == SCC_WRITING ? "WRITE" : "READ");
}

static const char *tool_for(const struct scc_report *report) {
  const char *name = scc_control.options.uninitialized_tool_name;
  return name && report->error == SCC_UNINITIALIZED ? name : scc_tool_name();
}

void scc_print_headline(const struct scc_report *report) {
  long process = scc_syscall(SYS_getpid);
  const char *kind = full_kind((char[KIND_ROOM]){0}, report);
  scc_begin_report(kind, report->function);
  scc_begin_line("title");
  scc_print("==%ld==ERROR: %s: %s", process, tool_for(report), kind);
  if (report->error == SCC_SIGNAL && scc_control.options.asan_wording)
    print_signal_as_asan(report, process);
  else if (report->error == SCC_UNINITIALIZED)
    scc_print("\n");
  else
    scc_print(" on address 0x%lx\n", report->address);
  if (report->error != SCC_ODR_VIOLATION && report->error != SCC_INVALID_POINTER_PAIR)
    print_action(report);
}

void scc_print_details(const struct scc_report *report) {
  bool interrupted = report->signal != 0;
  scc_print_live_stack(&report->site, interrupted);
  SCC_ADD_RECORD("source");
  scc_print_explanation(report);
  note_picture(report);
  print_history("bound", "the reference was bound", report->bound_at);
  const struct scc_object *object =
      report->object.kind == SCC_POISONED ? &report->neighbour : &report->object;
  scc_print_origins(object);
  scc_print_kept_pointer(object);
  if (scc_lands_in_freed_neighbour(report))
    print_history("other-freed", "the other block was freed", report->neighbour.freed_at);
  print_threads(scc_current_thread().number, object);
  scc_print_hints(report);
  if (*scc_weakness_of(report)) {
    scc_begin_line("weakness");
    scc_print("CWE-%s\n", scc_weakness_of(report));
  }
  scc_begin_line("summary");
  scc_print("SUMMARY: %s: %s", tool_for(report), full_kind((char[KIND_ROOM]){0}, report));
  scc_end_line_at(report->site.pc - !interrupted);
}
