// Looks for regular expressions in each line of a file, with PCRE2's interpreter: patterns FILE
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const patterns[] = {
    "\\b(\\w+)\\s*\\(([^()]*)\\)\\s*[;{]",
    "(?i)\\b(?:select|insert|update|delete)\\b.*?\\b(from|into|set)\\b",
    "\\b([a-z]+)([A-Z][a-z]+){2,}",
    "\"(?:[^\"\\\\]|\\\\.)*\"|0x[0-9a-fA-F]+",
};

static long count_matches(const char *pattern, FILE *file) {
  int error;
  size_t place, room = 0;
  pcre2_code *code =
      pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, 0, &error, &place, NULL);
  pcre2_match_data *match = pcre2_match_data_create_from_pattern(code, NULL);
  long count = 0;
  char *line = NULL;
  for (ssize_t size; (size = getline(&line, &room, file)) > 0;)
    for (size_t from = 0; pcre2_match(code, (PCRE2_SPTR)line, size, from, 0, match, NULL) > 0;
         from = pcre2_get_ovector_pointer(match)[1])
      count++;
  free(line);
  pcre2_match_data_free(match);
  pcre2_code_free(code);
  return count;
}

int main(int argc, char **argv) {
  for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
    FILE *file = fopen(argv[argc - 1], "r");
    if (!file)
      return 1;
    printf("%ld\n", count_matches(patterns[i], file));
    fclose(file);
  }
}
