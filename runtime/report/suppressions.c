#include "suppressions.h"

#include "draft.h"
#include "shared/control.h"
#include "shared/metadata.h"
#include "shared/notices.h"
#include "suppression_syntax.h"
#include "text_file.h"
#include "wording.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Earlier releases walk this list too.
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

// scc-explain notes each frame's function, file and module. Without it there is only the module, in
// a line such as `    #0 0x55d1c2  (/bin/app+0x11c2)`.
static bool matches_frame(const char *pattern, const char *line, const char *end) {
  static const char name_note[] = SCC_NOTE "name ";
  if (scc_starts_with(line, name_note))
    return scc_pattern_occurs(pattern, line + sizeof name_note - 1, end);
  const char *module = memchr(line, '(', (size_t)(end - line));
  const char *offset = memrchr(line, '+', (size_t)(end - line));
  return scc_starts_with(line, "    #") && module && offset > module && module[-2] == ' ' &&
         scc_pattern_occurs(pattern, module + 1, offset);
}

static bool matches_first_stack(const char *pattern, const char *draft) {
  bool started = false;
  for (const char *line = draft, *end; *line; line = *end ? end + 1 : end) {
    end = scc_line_end(line);
    bool in_stack = *line == ' ' || scc_starts_with(line, SCC_NOTE);
    if (started && !in_stack)
      break;
    started = in_stack;
    if (in_stack && matches_frame(pattern, line, end))
      return true;
  }
  return false;
}

static bool matches_name(const struct scc_suppression *s, const char *kind, const char *name) {
  return scc_is_same_text(s->kind, kind) &&
         scc_pattern_occurs(s->pattern, name, name + scc_length(name));
}

const char *scc_suppresses(const char *kind, const char *function, const char *draft) {
  for (const struct scc_suppression *s = scc_control.options.suppression_list; s; s = s->next) {
    // ASan's stack starts in the library function, so a frame's pattern may name that too.
    if (function && (matches_name(s, "interceptor_name", function) ||
                     matches_name(s, "interceptor_via_fun", function)))
      return s->pattern;
    bool applies = scc_is_same_text(s->kind, kind) || scc_is_same_text(s->kind, "*") ||
                   (function && scc_starts_with(s->kind, "interceptor_via_"));
    if (applies && matches_first_stack(s->pattern, draft))
      return s->pattern;
  }
  return 0;
}

bool scc_suppresses_name(const char *kind, const char *name) {
  for (const struct scc_suppression *s = scc_control.options.suppression_list; s; s = s->next)
    if (matches_name(s, kind, name))
      return true;
  return false;
}
