#include "suppressions.h"

#include "collector.h"
#include "draft.h"
#include "shared/control.h"
#include "shared/metadata.h"
#include "shared/notices.h"
#include "text_file.h"
#include "wording.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_valid_kind(const char *kind) {
  return scc_is_kind(kind) ||
         scc_is_among(kind, "* leak interceptor_name interceptor_via_fun interceptor_via_lib "
                            "odr_violation ");
}

static bool is_condition(const char *kind) {
  return scc_is_among(kind, "called-from allocated-in object in-frame on-line ");
}

static const char *problem_with(const struct scc_suppression_line *line, bool has_predecessor) {
  if (line->problem || !is_condition(line->kind))
    return line->problem ? line->problem : is_valid_kind(line->kind) ? 0 : "unknown kind of report";
  if (!has_predecessor)
    return "expected KIND:PATTERN before";
  bool wants_number = scc_is_among(line->kind, "in-frame on-line ");
  return wants_number && line->pattern[strspn(line->pattern, "0123456789")]
             ? "expected a number after"
             : 0;
}

void scc_add_suppressions(const char *source, const char *text) {
  char *rest = scc_keep_text(text ? text : "");
  source = scc_keep_text(source);
  struct scc_suppression **next_condition = 0;
  for (struct scc_suppression_line line = {0}; scc_next_suppression(&rest, &line);) {
    if (scc_is_same_text(line.kind, "alloc_dealloc_mismatch")) // ASan's spelling
      line.kind = scc_keep_text("alloc-dealloc-mismatch");
    if (scc_is_same_text(line.kind, "memory-leak")) // scc-report's
      line.kind = scc_keep_text("leak");
    const char *problem = problem_with(&line, next_condition);
    if (problem)
      SCC_FAIL(source, ":", SCC_NUMBER(line.number), ": ", problem, " '", line.kind, "'");
    struct scc_suppression *entry = scc_allocate_metadata(sizeof *entry);
    *entry = (struct scc_suppression){.source = source, .line = line};
    if (next_condition && is_condition(line.kind)) {
      scc_workspace.has_conditions = true;
      *next_condition = entry;
      next_condition = &entry->next;
    } else {
      entry->next = scc_workspace.suppressions;
      scc_workspace.suppressions = entry;
      next_condition = &entry->conditions;
    }
  }
}

static const char *find_file(const char *path) {
  if (*path == '/' || scc_syscall(SYS_access, path, F_OK) == 0)
    return path;
  const char *program = scc_executable_path();
  snprintf(scc_workspace.path, sizeof scc_workspace.path, "%.*s%s",
           (int)(scc_executable_name() - program), program, path);
  return scc_syscall(SYS_access, scc_workspace.path, F_OK) == 0 ? scc_workspace.path : path;
}

void scc_load_suppressions(const char *path) {
  path = find_file(path);
  const char *problem, *text = scc_read_text_file(path, &problem);
  if (!text)
    SCC_FAIL("cannot read the suppressions in '", path, "': ", problem);
  scc_add_suppressions(path, text);
}

static void add_record_of(const char *tag, const struct scc_suppression *s) {
  SCC_ADD_RECORD(tag, s->source, SCC_NUMBER(s->line.number), s->line.kind, s->line.pattern);
}

void scc_list_suppressions(void) {
  for (const struct scc_suppression *s = scc_workspace.suppressions; s; s = s->next)
    if (scc_control.options.detect_leaks || !scc_is_same_text(s->line.kind, "leak"))
      add_record_of("suppression", s);
}

void scc_note_use(struct scc_suppression *suppression) {
  if (suppression->was_used)
    return;
  suppression->was_used = true;
  scc_clear(&scc_workspace.draft);
  add_record_of("suppressed", suppression);
  scc_send_draft();
}

static bool occurs(const char *pattern, const char *text) {
  return scc_pattern_occurs(pattern, text, text + scc_length(text));
}

// A `place` is a frame that scc-explain has named, or a function that was inlined there. It starts
// with the same fields as a `frame`.
enum { ADDRESS = 1, MODULE, FUNCTION = 4, FILE_NAME, LINE };

static bool is_frame(const char *record) {
  return scc_has_tag(record, "place") || scc_has_tag(record, "frame");
}

static bool field_matches(const char *pattern, const char *record, unsigned number) {
  const char *text = scc_field(record, number);
  return *text && occurs(pattern, text);
}

static bool matches_frame(const char *pattern, const char *record) {
  return field_matches(pattern, record, MODULE) ||
         (scc_has_tag(record, "place") &&
          (field_matches(pattern, record, FUNCTION) || field_matches(pattern, record, FILE_NAME)));
}

// The frame after `record`, which is a frame or starts a stack. Null at the stack's end.
static const char *next_frame(const char *record) {
  do
    record = scc_next_record(record);
  while (*record && !is_frame(record) && !scc_has_tag(record, "stack"));
  return is_frame(record) ? record : 0;
}

// The first record with this tag, and if it is given this first field, before the next leak's.
static const char *find_record(const char *record, const char *tag, const char *field) {
  for (; *record && !scc_has_tag(record, "leak"); record = scc_next_record(record))
    if (scc_has_tag(record, tag) && (!field || scc_is_among(scc_field(record, 1), field)))
      return record;
  return 0;
}

static bool was_allocated_in(const char *pattern, const char *records) {
  for (const char *frame = find_record(records, "stack", "allocated declared destroyed marked ");
       frame && (frame = next_frame(frame));)
    if (matches_frame(pattern, frame))
      return true;
  return false;
}

// `frame` is the one that the first line has matched, and has this number in its stack.
static bool meets_conditions(const struct scc_suppression *s, const char *records,
                             const char *frame, unsigned number) {
  for (const struct scc_suppression *condition = s->conditions; condition;
       condition = condition->next) {
    const char *kind = condition->line.kind, *pattern = condition->line.pattern, *object;
    bool holds;
    number += scc_is_same_text(kind, "called-from");
    if (scc_is_same_text(kind, "called-from"))
      holds = (frame = next_frame(frame)) && matches_frame(pattern, frame);
    else if (scc_is_same_text(kind, "allocated-in"))
      holds = was_allocated_in(pattern, records);
    else if (scc_is_same_text(kind, "object"))
      holds = (object = find_record(records, "object", 0)) && field_matches(pattern, object, 1);
    else if (scc_is_same_text(kind, "in-frame"))
      holds = strtoul(pattern, 0, 10) == number;
    else
      holds = strtoul(pattern, 0, 10) == scc_number_field(frame, LINE);
    if (!holds)
      return false;
  }
  return true;
}

static const char *find_in_first_stack(const struct scc_suppression *s, const char *records) {
  unsigned number = 0;
  for (const char *frame = find_record(records, "stack", 0); frame && (frame = next_frame(frame));
       number++)
    if (matches_frame(s->line.pattern, frame) && meets_conditions(s, records, frame, number))
      return frame;
  return 0;
}

static bool matches_name(const struct scc_suppression *s, const char *kind, const char *name) {
  return scc_is_same_text(s->line.kind, kind) && occurs(s->line.pattern, name);
}

// ASan's stack starts in the library function, so a frame's pattern may name that too.
static bool matches_callee(const struct scc_suppression *s, const char *name) {
  return matches_name(s, "interceptor_name", name) || matches_name(s, "interceptor_via_fun", name);
}

// Stored files may have the names of format version 1: std::write for std::ostream::write, and
// std::string::basic_string for the constructors.
static bool matches_former_name(const struct scc_suppression *s, const char *function) {
  if (scc_starts_with(function, "std::string::"))
    return scc_is_same_text(function, "std::string::string") &&
           matches_callee(s, "std::string::basic_string");
  if (!scc_starts_with(function, "std::"))
    return false;
  char name[128];
  snprintf(name, sizeof name, "std:%s", strrchr(function, ':'));
  return matches_callee(s, name);
}

static bool is_for_kind(const struct scc_suppression *s, const struct scc_subject *subject) {
  return scc_is_same_text(s->line.kind, subject->kind) ||
         scc_is_same_text(s->line.kind, subject->other_kind) || scc_is_same_text(s->line.kind, "*");
}

// LeakSanitizer's stacks start with the function that allocated, so a pattern may name that too.
static bool names_function(const struct scc_suppression *s, const struct scc_subject *subject) {
  if (!subject->function)
    return false;
  if (scc_is_same_text(subject->kind, "leak"))
    return is_for_kind(s, subject) && occurs(s->line.pattern, subject->function);
  return matches_callee(s, subject->function) || matches_former_name(s, subject->function);
}

static bool applies_to_frames(const struct scc_suppression *s, const struct scc_subject *subject) {
  return is_for_kind(s, subject) ||
         (subject->function && !scc_is_same_text(subject->kind, "leak") &&
          scc_starts_with(s->line.kind, "interceptor_via_"));
}

bool scc_may_suppress(const struct scc_subject *subject) {
  for (const struct scc_suppression *s = scc_workspace.suppressions; s; s = s->next)
    if (names_function(s, subject) || applies_to_frames(s, subject))
      return true;
  return false;
}

struct scc_suppression *scc_find_suppression(const struct scc_subject *subject, const char *records,
                                             uintptr_t *frame) {
  const char *stack = find_record(records, "stack", 0), *match;
  for (struct scc_suppression *s = scc_workspace.suppressions; s; s = s->next) {
    // The library function is as if it were a frame before the first.
    if (names_function(s, subject) &&
        (!s->conditions || (stack && meets_conditions(s, records, stack, UINT_MAX))))
      return s;
    if (applies_to_frames(s, subject) && (match = find_in_first_stack(s, records))) {
      *frame = s->conditions ? 0 : scc_number_field(match, ADDRESS);
      return s;
    }
  }
  return 0;
}

bool scc_suppresses_name(const char *kind, const char *name) {
  struct scc_suppression *s = scc_workspace.suppressions;
  while (s && !matches_name(s, kind, name))
    s = s->next;
  if (s && scc_open_draft()) {
    scc_note_use(s);
    scc_close_draft();
  }
  return s;
}
