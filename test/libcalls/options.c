// Each option changes whether one call is reported.
// RUN: %scc-cc -w -O0 %s -o %t && %scc-cc -w -O2 %s -o %t.O2
// DEFINE: %{each} = for program in %t %t.O2; do for option in
// DEFINE: %{is-reported} = SCC_OPTIONS=symbolize=0:$setting %reports $program $option > /dev/null || exit 1
// DEFINE: %{is-clean} = SCC_OPTIONS=$setting $program $option || exit 1
//
// RUN: %{each} replace_str replace_intrin check_printf strict_memcmp intercept_intrin intercept_memcmp \
// RUN:   intercept_memmem intercept_send intercept_stat intercept_strchr intercept_strcmp intercept_strlen \
// RUN:   intercept_strndup intercept_strpbrk intercept_strspn intercept_strstr intercept_strtok; do \
// RUN:   setting=; %{is-reported}; setting=$option=0; %{is-clean}; done; done
// RUN: %{each} strict_strchr strict_strcmp strict_strtol strict_strstr; do \
// RUN:   setting=; %{is-clean}; setting=strict_string_checks=1; %{is-reported}; done; done
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>

static volatile long sink;
static volatile size_t five = 5;
static const char *volatile four = "12x4", *volatile absent = "yz";
static char *volatile text, *volatile other;

#define ON(name, ...)                                                                              \
  if (!strcmp(argv[1], #name))                                                                     \
  sink = (long)(__VA_ARGS__)

int main(int argc, char **argv) {
  int ends[2];
  socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
  // It has no terminator, but the gap behind it is zero.
  text = memcpy(calloc(4, 1), four, 4);
  other = calloc(32, 1);
  ON(replace_str, strcpy(text, four));
  ON(replace_intrin, memcpy(other, text, five), memcpy(other + 1, other, five), memset(text, 0, 5));
  ON(intercept_intrin, memmove(other, text, 7));
  ON(check_printf, snprintf(other, 32, "<%s>", text));
  ON(strict_memcmp, memcmp(text, other, five));
  ON(intercept_memcmp, memcmp(text, four, five));
  ON(intercept_memmem, memmem(text, five, absent, 2));
  ON(intercept_send, send(ends[0], text, five, 0));
  ON(intercept_stat, stat(text, &(struct stat){0}));
  ON(intercept_strchr, strchr(text, 'y'));
  ON(intercept_strcmp, strcmp(text, four));
  ON(intercept_strlen, strlen(text));
  ON(intercept_strndup, strndup(text, five));
  ON(intercept_strpbrk, strpbrk(text, absent));
  ON(intercept_strspn, strspn(text, four));
  ON(intercept_strstr, strstr(text, absent));
  ON(intercept_strtok, strtok(text, absent));
  ON(strict_strchr, strchr(text, '2'));
  ON(strict_strcmp, strcmp(text, absent));
  ON(strict_strtol, strtol(text, 0, 10));
  ON(strict_strstr, strstr(text, "2x"));
}
