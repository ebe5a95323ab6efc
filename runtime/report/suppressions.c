#include "suppressions.h"

#include "draft.h"
#include "shared/control.h"
#include "shared/metadata.h"
#include "shared/notices.h"
#include "suppression_syntax.h"
#include "text_file.h"
#include "wording.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct scc_suppression {
  struct scc_suppression *next;
  const char *kind, *pattern;
};

static bool is_valid_kind(const char *kind) {
  return scc_is_kind(kind) ||
         scc_is_among(kind, "* leak interceptor_name interceptor_via_fun interceptor_via_lib "
                            "odr_violation ");
}

void scc_add_suppressions(const char *source, const char *text) {
  char *rest = scc_keep_text(text ? text : "");
  for (struct scc_suppression_line line = {0}; scc_next_suppression(&rest, &line);) {
    if (scc_is_same_text(line.kind, "alloc_dealloc_mismatch")) // ASan's spelling
      line.kind = scc_keep_text("alloc-dealloc-mismatch");
    if (line.problem || !is_valid_kind(line.kind)) {
      char number[16];
      snprintf(number, sizeof number, "%u", line.number);
      SCC_FAIL(source, ":", number, ": ", line.problem ? line.problem : "unknown kind of report",
               " '", line.kind, "'");
    }
    struct scc_suppression *entry = scc_allocate_metadata(sizeof *entry);
    *entry =
        (struct scc_suppression){scc_control.options.suppression_list, line.kind, line.pattern};
    scc_control.options.suppression_list = entry;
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

// scc-explain notes each frame's address, and then its function, file and module. Without it there
// is only the module, in a line such as `    #0 0x55d1c2  (/bin/app+0x11c2)`.
static bool matches_frame(const char *pattern, const char *line, const char *end,
                          uintptr_t *address) {
  static const char address_note[] = SCC_NOTE "frame ", name_note[] = SCC_NOTE "name ";
  if (scc_starts_with(line, address_note))
    *address = strtoul(line + sizeof address_note - 1, 0, 16);
  if (scc_starts_with(line, name_note))
    return scc_pattern_occurs(pattern, line + sizeof name_note - 1, end);
  const char *module = memchr(line, '(', (size_t)(end - line));
  const char *offset = memrchr(line, '+', (size_t)(end - line));
  if (!scc_address_of_plain_frame(line) || offset < module ||
      !scc_pattern_occurs(pattern, module + 1, offset))
    return false;
  *address = scc_address_of_plain_frame(line);
  return true;
}

static bool matches_first_stack(const char *pattern, const char *draft, uintptr_t *frame) {
  bool started = false;
  uintptr_t address = 0;
  for (const char *line = draft, *end; *line; line = *end ? end + 1 : end) {
    end = scc_line_end(line);
    bool in_stack = *line == ' ' || scc_starts_with(line, SCC_NOTE);
    if (started && !in_stack)
      break;
    started = in_stack;
    if (!in_stack || !matches_frame(pattern, line, end, &address))
      continue;
    if (frame)
      *frame = address;
    return true;
  }
  return false;
}

static bool matches_name(const struct scc_suppression *s, const char *kind, const char *name) {
  return scc_is_same_text(s->kind, kind) &&
         scc_pattern_occurs(s->pattern, name, name + scc_length(name));
}

// ASan's stack starts in the library function, so a frame's pattern may name that too.
static bool matches_callee(const struct scc_suppression *s, const char *name) {
  return matches_name(s, "interceptor_name", name) || matches_name(s, "interceptor_via_fun", name);
}

// Stored files may have the first release's names: std::write for std::ostream::write, and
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

static bool names_function(const struct scc_suppression *s, const char *function) {
  return function && (matches_callee(s, function) || matches_former_name(s, function));
}

static bool applies_to_frames(const struct scc_suppression *s, const char *kind,
                              const char *function) {
  return scc_is_same_text(s->kind, kind) || scc_is_same_text(s->kind, "*") ||
         (function && scc_starts_with(s->kind, "interceptor_via_"));
}

bool scc_may_suppress(const char *kind, const char *function) {
  for (const struct scc_suppression *s = scc_control.options.suppression_list; s; s = s->next)
    if (names_function(s, function) || applies_to_frames(s, kind, function))
      return true;
  return false;
}

const char *scc_suppresses(const char *kind, const char *function, const char *draft,
                           uintptr_t *frame) {
  for (const struct scc_suppression *s = scc_control.options.suppression_list; s; s = s->next)
    if (names_function(s, function) ||
        (applies_to_frames(s, kind, function) && matches_first_stack(s->pattern, draft, frame)))
      return s->pattern;
  return 0;
}

bool scc_suppresses_name(const char *kind, const char *name) {
  for (const struct scc_suppression *s = scc_control.options.suppression_list; s; s = s->next)
    if (matches_name(s, kind, name))
      return true;
  return false;
}
