// Gathers the options from the compiler's flags, the program's own defaults and the environment.
// Later sources override earlier ones.
#include "start.h"

#include "option_table.h"
#include "report/draft.h"
#include "report/output/log.h"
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
WEAK SCC_EXPORT const char *__msan_default_options(void);
SCC_OPTIONAL extern const char __scc_built_in_options[];   // from flags such as -fmemsafety-logfile
SCC_OPTIONAL extern const bool __scc_unlimited_quarantine; // linked by -fscc-paranoid
SCC_OPTIONAL extern const bool __scc_poses_as_asan;        // linked by -fsanitize=address
SCC_OPTIONAL extern const bool __scc_poses_as_msan;        // linked by -fsanitize=memory

// Whom a list was written for.
enum reader { OURS, ASAN, LSAN, MSAN, READERS };

struct loading {
  char **environment;
  // The other sanitizers each open only the last file that they are given.
  const char *suppressions[READERS];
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

// Some options go by other names and units in the other sanitizers.
static struct scc_setting translate(struct scc_setting setting) {
  if (scc_is_same_text(setting.name, "exit_code") && *setting.value != '-')
    return (struct scc_setting){"exitcode", setting.value};
  if (scc_is_same_text(setting.name, "keep_going"))
    return (struct scc_setting){"halt_on_error", scc_means_off(setting.value) ? "1" : "0"};
  if (scc_is_same_text(setting.name, "quarantine_size") && *setting.value != '-') {
    char megabytes[24];
    snprintf(megabytes, sizeof megabytes, "%lu", strtoul(setting.value, 0, 10) >> 20);
    return (struct scc_setting){"quarantine_size_mb", scc_keep_text(megabytes)};
  }
  return setting;
}

static void apply(struct loading *loading, const char *source, enum reader reader,
                  struct scc_setting setting) {
  if (scc_is_among(setting.name, "include include_if_exists ")) {
    include(loading, reader, setting);
    return;
  }
  if (reader != OURS)
    setting = translate(setting);
  const struct scc_option *option = scc_find_option(setting.name);
  if (!option) {
    if (scc_asks_for_missing_feature(setting.name, setting.value))
      SCC_SAY("warning: ", source, ": '", setting.name, "' is not supported, and has no effect");
    else if (reader == OURS) // The rest of theirs tune their internals.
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
  // Scripts look for this line to tell which sanitizer a program was built with.
  end += sprintf(end, "Available flags for %.100s:\n", scc_tool_name());
  for (const struct scc_option *option = scc_option_table; *option->name; option++) {
    const void *value = (const char *)&scc_control.options + option->offset;
    end += sprintf(end, "  %s=", option->name);
    if (option->type == SCC_TEXT_OPTION)
      end += sprintf(end, "%.*s", PATH_MAX, *(char *const *)value ? *(char *const *)value : "");
    else if (option->type != SCC_NUMBER_OPTION)
      end += sprintf(end, *(const uint8_t *)value == SCC_AUTO ? "auto" : "%d",
                     *(const uint8_t *)value);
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
static void take_check_requests(const char *list) {
  char *rest = scc_keep_text(list ? list : "");
  for (struct scc_setting setting; scc_next_setting(&rest, &setting) && setting.value;)
    if (scc_is_among(setting.name,
                     "check_initialization_order detect_odr_violation strict_init_order "))
      scc_set_option(&scc_control.options, scc_find_option(setting.name), setting.value, true);
}

static void take_defaults_of(enum scc_pose pose) {
  for (const struct scc_option *option = scc_option_table; *option->name; option++)
    if (*option->posing[pose]) // Copied, since this module may be closed.
      scc_set_option(&scc_control.options, option, scc_keep_text(option->posing[pose]), false);
}

#define PARSE_FUNCTION(reader, function)                                                           \
  parse(loading, #function, reader, (function) ? (function)() : 0)

static void parse_variable(struct loading *loading, enum reader reader, const char *name) {
  parse(loading, name, reader, variable(loading->environment, name));
}

// The only place that asks what the build poses as.
static void parse_all(struct loading *loading) {
  bool as_asan = scc_is_linked(&__scc_poses_as_asan), as_msan = scc_is_linked(&__scc_poses_as_msan);
  if (as_msan)
    take_defaults_of(SCC_MSAN);
  if (as_asan)
    take_defaults_of(SCC_ASAN);
  if (scc_is_linked(&__scc_unlimited_quarantine))
    scc_control.options.quarantine_size_mb = SCC_UNLIMITED;
  if (scc_is_linked(__scc_built_in_options))
    parse(loading, "the compiler's flags", OURS, __scc_built_in_options);

  if (as_msan)
    PARSE_FUNCTION(MSAN, __msan_default_options);
  if (as_asan) {
    PARSE_FUNCTION(ASAN, __asan_default_options);
    PARSE_FUNCTION(LSAN, __lsan_default_options);
    if (__asan_default_suppressions)
      scc_add_suppressions("__asan_default_suppressions", __asan_default_suppressions());
  }
  PARSE_FUNCTION(OURS, __scc_default_options);

  if (as_msan)
    parse_variable(loading, MSAN, "MSAN_OPTIONS");
  if (as_asan) {
    parse_variable(loading, ASAN, "ASAN_OPTIONS");
    parse_variable(loading, LSAN, "LSAN_OPTIONS");
  } else {
    take_check_requests(variable(loading->environment, "ASAN_OPTIONS"));
  }
  parse_variable(loading, OURS, "SCC_OPTIONS");
}

void scc_load_options(char **environment) {
  struct scc_options *options = &scc_control.options;
  struct loading loading = {.environment = environment};
  parse_all(&loading);
  for (enum reader reader = ASAN; reader < READERS; reader++)
    if (loading.suppressions[reader] && (reader != LSAN || options->detect_leaks))
      scc_load_suppressions(loading.suppressions[reader]);
  const char *folder = kept_variable(environment, "SCC_REPORT_FOLDER");
  options->report_folder = folder ? folder : options->report_folder;
  options->report_socket = kept_variable(environment, "SCC_REPORT_SOCKET");
  options->is_surveyed = folder && kept_variable(environment, "SCC_REPORT_KEEP_GOING");
  if (options->help)
    print_help();
  scc_wait_for_debugger(options->sleep_after_init, "after start-up");
}
