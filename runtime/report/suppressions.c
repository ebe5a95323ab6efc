#include "suppressions.h"

#include "draft.h"
#include "shared/control.h"
#include "shared/metadata.h"
#include "wording.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>

struct scc_suppression {
  struct scc_suppression *next;
  const char *kind, *pattern;
};

static _Noreturn void reject(const char *source, unsigned line, const char *problem,
                             const char *subject) {
  char *message = scc_workspace.spare.bytes;
  snprintf(message, SCC_DRAFT_SIZE, "%s:%u: %s '%s'", source, line, problem, subject);
  scc_die(message);
}

static bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r'; }

static char *trim(char *start, char *end) {
  while (start < end && is_space(*start))
    start++;
  while (start < end && is_space(end[-1]))
    end--;
  *end = 0;
  return start;
}

static bool is_valid_kind(const char *kind) {
  return scc_is_kind(kind) || scc_is_same_text(kind, "*") || scc_is_same_text(kind, "leak") ||
         scc_is_same_text(kind, "interceptor_name") ||
         scc_is_same_text(kind, "interceptor_via_fun") ||
         scc_is_same_text(kind, "interceptor_via_lib") || scc_is_same_text(kind, "odr_violation");
}

static void add_line(const char *source, unsigned number, char *line) {
  if (!*line || *line == '#')
    return;
  char *colon = strchr(line, ':');
  if (!colon)
    reject(source, number, "expected KIND:PATTERN, not", line);
  struct scc_suppression *entry = scc_allocate_metadata(sizeof *entry);
  entry->pattern = trim(colon + 1, colon + strlen(colon));
  entry->kind = trim(line, colon);
  if (!is_valid_kind(entry->kind))
    reject(source, number, "unknown kind of report", entry->kind);
  if (!*entry->pattern)
    reject(source, number, "no pattern follows", entry->kind);
  entry->next = scc_control.options.suppression_list;
  scc_control.options.suppression_list = entry;
}

void scc_add_suppressions(const char *source, const char *text) {
  if (scc_starts_with(text, "\xef\xbb\xbf"))
    text += 3;
  char *line = scc_keep_text(text);
  char separator = strchr(line, '\n') ? '\n' : '\r';
  for (unsigned number = 1; *line; number++) {
    char *end = strchrnul(line, separator), *next = *end ? end + 1 : end;
    add_line(source, number, trim(line, end));
    line = next;
  }
}

void scc_load_suppressions(const char *path) {
  struct scc_text *text = &scc_workspace.draft;
  long file = scc_syscall(SYS_open, path, O_RDONLY | O_CLOEXEC), count = file;
  text->length = 0;
  while (file >= 0 && (count = scc_syscall(SYS_read, file, text->bytes + text->length,
                                           sizeof text->bytes - 1 - text->length)) > 0)
    text->length += (size_t)count;
  if (count < 0) {
    snprintf(text->bytes, sizeof text->bytes, "cannot read the suppressions in '%s': %s", path,
             strerrordesc_np((int)-count));
    scc_die(text->bytes);
  }
  scc_syscall(SYS_close, file);
  text->bytes[text->length] = 0;
  if (strlen(text->bytes) != text->length)
    reject(path, 1, "not text; save the file as", "UTF-8");
  scc_add_suppressions(path, text->bytes);
}

// Whether `pattern` matches [text, end) from its start. `*` is any run and `$` is the end.
static bool matches_here(const char *pattern, const char *text, const char *end) {
  for (; *pattern; pattern++, text++) {
    if (*pattern == '*') {
      for (; text <= end; text++)
        if (matches_here(pattern + 1, text, end))
          return true;
      return false;
    }
    if (*pattern == '$' && !pattern[1])
      return text == end;
    if (text == end || *pattern != *text)
      return false;
  }
  return true;
}

static bool matches(const char *pattern, const char *text, const char *end) {
  if (*pattern == '^')
    return matches_here(pattern + 1, text, end);
  for (; text <= end; text++)
    if (matches_here(pattern, text, end))
      return true;
  return false;
}

// scc-explain notes each frame's function, file and module. Without it there is only the module.
static bool matches_frame(const char *pattern, const char *line, const char *end) {
  static const char name_note[] = SCC_NOTE "name ";
  if (scc_starts_with(line, name_note))
    return matches(pattern, line + sizeof name_note - 1, end);
  const char *module = memchr(line, '(', (size_t)(end - line));
  const char *offset = memrchr(line, '+', (size_t)(end - line));
  return scc_starts_with(line, "    #") && module && offset > module && module[-2] == ' ' &&
         matches(pattern, module + 1, offset);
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

bool scc_suppresses(const char *kind, const char *function, const char *draft) {
  for (const struct scc_suppression *s = scc_control.options.suppression_list; s; s = s->next) {
    if (function && scc_is_same_text(s->kind, "interceptor_name") &&
        matches(s->pattern, function, function + strlen(function)))
      return true;
    bool applies = scc_is_same_text(s->kind, kind) || scc_is_same_text(s->kind, "*") ||
                   (function && scc_starts_with(s->kind, "interceptor_via_"));
    if (applies && matches_first_stack(s->pattern, draft))
      return true;
  }
  return false;
}
