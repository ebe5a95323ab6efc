// Writes and reads records. In a field, a backslash stands before `t`, `n` or another backslash.
#include "draft.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void scc_clear(struct scc_text *text) {
  text->length = 0;
  text->bytes[0] = 0;
}

void scc_append(struct scc_text *text, const char *bytes, size_t length) {
  for (size_t i = 0; i < length && text->length + 1 < sizeof text->bytes; i++)
    text->bytes[text->length++] = bytes[i];
  text->bytes[text->length] = 0;
}

void scc_append_text(struct scc_text *text, const char *more) {
  scc_append(text, more, scc_length(more));
}

static void append_escaped(struct scc_text *text, char c) {
  if (c == '\t' || c == '\n' || c == '\\')
    scc_append_text(text, c == '\t' ? "\\t" : c == '\n' ? "\\n" : "\\\\");
  else
    scc_append(text, &c, 1);
}

void scc_append_record(struct scc_text *text, const char *const *parts, size_t count) {
  for (size_t i = 0; i < count; i++) {
    for (const char *c = parts[i]; c && *c; c++)
      append_escaped(text, *c);
    scc_append_text(text, i + 1 < count ? "\t" : "\n");
  }
}

const char *scc_format_number(char room[static 21], uint64_t value) {
  snprintf(room, 21, "%lu", value);
  return room;
}

void scc_begin_line(const char *role) {
  scc_append_text(&scc_workspace.draft, "line\t");
  scc_append_text(&scc_workspace.draft, role);
  scc_append_text(&scc_workspace.draft, "\t");
}

void scc_print(const char *format, ...) {
  struct scc_text *draft = &scc_workspace.draft;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(scc_workspace.field, sizeof scc_workspace.field, format, arguments);
  va_end(arguments);
  for (const char *c = scc_workspace.field; *c; c++) {
    if (!draft->length || draft->bytes[draft->length - 1] == '\n')
      scc_begin_line("text");
    if (*c == '\n')
      scc_append_text(draft, "\n");
    else
      append_escaped(draft, *c);
  }
}

const char *scc_next_record(const char *record) {
  while (*record && *record != '\n')
    record++;
  return *record ? record + 1 : record;
}

static bool ends_field(char c) { return !c || c == '\t' || c == '\n'; }

bool scc_has_tag(const char *record, const char *tag) {
  return scc_starts_with(record, tag) && ends_field(record[scc_length(tag)]);
}

const char *scc_field(const char *record, unsigned number) {
  for (; number && *record && *record != '\n'; record++)
    number -= *record == '\t';
  size_t length = 0;
  for (; !ends_field(*record) && length + 1 < sizeof scc_workspace.field; record++) {
    char c = *record;
    if (c == '\\' && !ends_field(record[1])) {
      record++;
      c = *record == 't' ? '\t' : *record == 'n' ? '\n' : '\\';
    }
    scc_workspace.field[length++] = c;
  }
  scc_workspace.field[length] = 0;
  return scc_workspace.field;
}

uint64_t scc_number_field(const char *record, unsigned number) {
  return strtoul(scc_field(record, number), 0, 10);
}
