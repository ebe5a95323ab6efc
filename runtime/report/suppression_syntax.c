#include "suppression_syntax.h"

#include "base/sys.h"

// The length of the space that starts at `at`, or that ends there. Text from a web page has U+00A0.
static size_t space_at(const char *at) {
  return *at == ' ' || *at == '\t' ? 1 : at[0] == '\xc2' && at[1] == '\xa0' ? 2 : 0;
}

static size_t space_before(const char *start, const char *at) {
  return at - start >= 2 && space_at(at - 2) == 2 ? 2 : at > start && space_at(at - 1) == 1;
}

static char *trim(char *start, char *end) {
  while (start < end && space_at(start))
    start += space_at(start);
  while (space_before(start, end))
    end -= space_before(start, end);
  *end = 0;
  return start;
}

// A comment starts at a `#` that begins a word, so `{lambda()#1}` has none.
static char *find_comment(char *line, const char *end) {
  char *at = line;
  while (at < end && !(*at == '#' && (at == line || space_before(line, at))))
    at++;
  return at;
}

// A line ends with LF, CRLF or CR.
static char *cut_line(char **text) {
  char *start = *text, *end = start;
  while (*end && *end != '\n' && *end != '\r')
    end++;
  *text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != 0);
  return trim(start, find_comment(start, end));
}

bool scc_next_suppression(char **text, struct scc_suppression_line *line) {
  while (**text) {
    char *start = cut_line(text), *colon = start;
    line->number++;
    if (!*start)
      continue;
    while (*colon && *colon != ':')
      colon++;
    bool has_colon = *colon;
    line->pattern = has_colon ? trim(colon + 1, colon + scc_length(colon)) : "";
    line->kind = trim(start, colon);
    line->problem = !has_colon        ? "expected KIND:PATTERN, not"
                    : !*line->pattern ? "no pattern follows"
                                      : 0;
    return true;
  }
  return false;
}

static bool starts_at(const char *pattern, const char *text, const char *end);

static bool starts_anywhere(const char *pattern, const char *text, const char *end) {
  for (; text <= end; text++)
    if (starts_at(pattern, text, end))
      return true;
  return false;
}

static bool starts_at(const char *pattern, const char *text, const char *end) {
  for (; *pattern; pattern++, text++) {
    if (*pattern == '*')
      return starts_anywhere(pattern + 1, text, end);
    if (*pattern == '$' && !pattern[1])
      return text == end;
    if (text == end || *pattern != *text)
      return false;
  }
  return true;
}

bool scc_pattern_occurs(const char *pattern, const char *text, const char *end) {
  return *pattern == '^' ? starts_at(pattern + 1, text, end) : starts_anywhere(pattern, text, end);
}
