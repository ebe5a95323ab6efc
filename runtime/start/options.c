// Gathers the options from the compiler's flags, the program's own defaults and the environment.
// Later sources override earlier ones.
#include "start.h"

#include "option_table.h"
#include "report/draft.h"
#include "report/log.h"
#include "report/suppressions.h"
#include "report/text_file.h"
#include "shared/control.h"
#include "shared/metadata.h"
#include "shared/notices.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>

#define WEAK __attribute__((weak))
WEAK SCC_EXPORT const char *__scc_default_options(void);
WEAK SCC_EXPORT const char *__asan_default_options(void);
WEAK SCC_EXPORT const char *__asan_default_suppressions(void);
WEAK SCC_EXPORT const char *__lsan_default_options(void);
SCC_OPTIONAL extern const char __scc_built_in_options[];   // from flags such as -fmemsafety-logfile
SCC_OPTIONAL extern const bool __scc_unlimited_quarantine; // linked by -fscc-paranoid
SCC_OPTIONAL extern const bool __scc_poses_as_asan;        // linked by -fsanitize=address

// Whom a list was written for.
enum reader { OURS, ASAN, LSAN };

struct loading {
  // The options before this offset have been read by another copy of the core, warnings and all.
  size_t first;
  // ASan and LSan each open the last file that they are given.
  const char *suppressions[LSAN + 1];
  unsigned include_depth;
};

static void parse(struct loading *loading, const char *source, enum reader reader,
                  const char *list);

static void include(struct loading *loading, enum reader reader, struct scc_setting setting) {
  enum { MOST_NESTED = 16 };
  scc_expand_path(scc_workspace.path, setting.value, "bdp");
  const char *path = scc_keep_text(scc_workspace.path), *problem;
  const char *list = scc_read_text_file(path, &problem);
  if (!list && scc_is_same_text(setting.name, "include"))
    SCC_FAIL("cannot read the options in '", path, "': ", problem);
  if (++loading->include_depth > MOST_NESTED)
    SCC_FAIL("the options in '", path, "' include themselves");
  parse(loading, path, reader, list);
  loading->include_depth--;
}

static void apply(struct loading *loading, const char *source, enum reader reader,
                  struct scc_setting setting) {
  if (scc_is_among(setting.name, "include include_if_exists ")) {
    include(loading, reader, setting);
    return;
  }
  char megabytes[24];
  if (reader != OURS && scc_is_same_text(setting.name, "quarantine_size") &&
      *setting.value != '-') {
    snprintf(megabytes, sizeof megabytes, "%lu", strtoul(setting.value, 0, 10) >> 20);
    setting = (struct scc_setting){"quarantine_size_mb", megabytes};
  }
  const struct scc_option *option = scc_find_option(setting.name);
  if (loading->first && (!option || option->offset < loading->first))
    return;
  if (!option) {
    if (scc_asks_for_missing_feature(setting.name, setting.value))
      SCC_SAY("warning: ", source, ": '", setting.name, "' is not supported, and has no effect");
    else if (reader == OURS) // The rest of ASan's tune its internals.
      SCC_SAY("warning: ", source, ": unknown option '", setting.name, "'; did you mean '",
              scc_nearest_option(setting.name)->name, "'?");
    return;
  }
  if (!scc_set_option(&scc_control.options, option, setting.value, reader != OURS))
    SCC_FAIL(source, ": invalid value for '", setting.name, "': '", setting.value, "'");
  if (!scc_is_same_text(setting.name, "suppressions"))
    return;
  if (reader != OURS)
    loading->suppressions[reader] = scc_control.options.suppressions;
  else if (*setting.value)
    scc_load_suppressions(setting.value);
}

static void parse(struct loading *loading, const char *source, enum reader reader,
                  const char *list) {
  char *rest = scc_keep_text(list ? list : "");
  for (struct scc_setting setting; scc_next_setting(&rest, &setting);) {
    if (!setting.value)
      SCC_FAIL(source, ": no closing quote in the value of '", setting.name, "'");
    apply(loading, source, reader, setting);
  }
}

static void print_help(void) {
  SCC_SAY("options for SCC_OPTIONS, as NAME=VALUE with colons between, and their present values:");
  char *text = scc_workspace.spare.bytes, *end = text;
  if (scc_control.options.poses_as_asan) // Scripts look for this line to recognise an ASan build.
    end += sprintf(end, "Available flags for AddressSanitizer:\n");
  for (const struct scc_option *option = scc_option_table; *option->name; option++) {
    const void *value = (const char *)&scc_control.options + option->offset;
    end += sprintf(end, "  %s=", option->name);
    if (option->type == SCC_TEXT_OPTION)
      end += sprintf(end, "%.*s", PATH_MAX, *(char *const *)value ? *(char *const *)value : "");
    else if (option->type != SCC_NUMBER_OPTION)
      end += sprintf(end, "%d", *(const bool *)value);
    else if (*(const size_t *)value == SCC_UNLIMITED)
      end += sprintf(end, "unlimited");
    else
      end += sprintf(end, "%zu", *(const size_t *)value);
    end += sprintf(end, "\n      %s\n", option->help);
  }
  scc_syscall(SYS_write, 2, text, end - text);
}

// libc may not have set `environ` yet. A set-user-ID program takes no orders from its caller.
static const char *variable(char **environment, const char *name) {
  for (size_t length = scc_length(name); environment && *environment; environment++)
    if (scc_starts_with(*environment, name) && (*environment)[length] == '=')
      return getauxval(AT_SECURE) ? 0 : *environment + length + 1;
  return 0;
}

// A copy, since a process title may overwrite the environment. Null if the variable is empty.
static const char *kept_variable(char **environment, const char *name) {
  const char *value = variable(environment, name);
  return value && *value ? scc_keep_text(value) : 0;
}

// A build without -fsanitize=address ignores ASAN_OPTIONS, which may be meant for other programs. It
// obeys only a request for these checks, which have no other effect.
static void take_check_requests(const struct loading *loading, const char *list) {
  char *rest = scc_keep_text(list ? list : "");
  for (struct scc_setting setting; scc_next_setting(&rest, &setting) && setting.value;) {
    if (!scc_is_among(setting.name,
                      "check_initialization_order detect_odr_violation strict_init_order "))
      continue;
    const struct scc_option *option = scc_find_option(setting.name);
    if (option->offset >= loading->first)
      scc_set_option(&scc_control.options, option, setting.value, true);
  }
}

static void parse_all(struct loading *loading, char **environment) {
  bool as_asan = scc_control.options.poses_as_asan;
  if (scc_is_linked(__scc_built_in_options))
    parse(loading, "the compiler's flags", OURS, __scc_built_in_options);
  if (as_asan && __asan_default_options)
    parse(loading, "__asan_default_options", ASAN, __asan_default_options());
  if (as_asan && __lsan_default_options)
    parse(loading, "__lsan_default_options", LSAN, __lsan_default_options());
  if (__scc_default_options)
    parse(loading, "__scc_default_options", OURS, __scc_default_options());
  if (as_asan) {
    parse(loading, "ASAN_OPTIONS", ASAN, variable(environment, "ASAN_OPTIONS"));
    parse(loading, "LSAN_OPTIONS", LSAN, variable(environment, "LSAN_OPTIONS"));
  } else {
    take_check_requests(loading, variable(environment, "ASAN_OPTIONS"));
  }
  parse(loading, "SCC_OPTIONS", OURS, variable(environment, "SCC_OPTIONS"));
}

// The defaults that the link has chosen in place of the table's.
static void choose_defaults(struct scc_options *options) {
  options->poses_as_asan = scc_is_linked(&__scc_poses_as_asan);
  if (options->poses_as_asan) {
    options->check_malloc_usable_size = true;
    options->detect_leaks = true; // Not fatal unless asked for: see leaks/leaks.h.
    options->quarantine_size_mb = 256;
  }
  if (scc_is_linked(&__scc_unlimited_quarantine))
    options->quarantine_size_mb = SCC_UNLIMITED;
}

void scc_load_options(char **environment, bool is_first_copy) {
  struct scc_options *options = &scc_control.options;
  size_t known = scc_max(options->known_size, offsetof(struct scc_options, known_size));
  if (known < sizeof *options) {
    scc_default_options(options, known);
    if (!is_first_copy)
      parse_all(&(struct loading){.first = known}, environment);
  }
  if (!is_first_copy)
    return;

  struct loading loading = {0};
  choose_defaults(options);
  parse_all(&loading, environment);
  if (options->poses_as_asan && __asan_default_suppressions)
    scc_add_suppressions("__asan_default_suppressions", __asan_default_suppressions());
  if (loading.suppressions[ASAN])
    scc_load_suppressions(loading.suppressions[ASAN]);
  if (loading.suppressions[LSAN] && options->detect_leaks)
    scc_load_suppressions(loading.suppressions[LSAN]);
  options->report_folder = kept_variable(environment, "SCC_REPORT_FOLDER");
  options->report_socket = kept_variable(environment, "SCC_REPORT_SOCKET");
  if (options->help)
    print_help();
  scc_wait_for_debugger(options->sleep_after_init, "after start-up");
}
