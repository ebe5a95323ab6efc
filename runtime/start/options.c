// Reads NAME=VALUE lists, spelled as ASan spells them. Later sources override earlier ones.
#include "start.h"

#include "report/draft.h"
#include "report/suppressions.h"
#include "shared/control.h"
#include "shared/metadata.h"

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#define WEAK __attribute__((weak))
#define WEAK_HERE __attribute__((weak, visibility("hidden")))
WEAK SCC_EXPORT const char *__scc_default_options(void);
WEAK SCC_EXPORT const char *__asan_default_options(void);
WEAK SCC_EXPORT const char *__lsan_default_options(void);
WEAK_HERE extern const char __scc_built_in_options[];   // from flags such as -fmemsafety-logfile
WEAK_HERE extern const bool __scc_unlimited_quarantine; // linked by -fscc-paranoid
WEAK_HERE extern const bool __scc_poses_as_asan;        // linked by -fsanitize=address

enum type { SWITCH, NUMBER, TEXT };

// No pointers, which every checked module would have to relocate.
struct option {
  char name[26];
  uint8_t type;
  uint16_t offset;
  uint32_t most; // of a number; 0 if it may be "unlimited"
  char help[76];
};

#define OPTION(name, type, most, help) {#name, type, offsetof(struct scc_options, name), most, help}
static const struct option table[] = {
    OPTION(abort_on_error, SWITCH, 0, "End by abort(), and so a core dump, after a report"),
    OPTION(alloc_dealloc_mismatch, SWITCH, 0,
           "Report malloc with delete, new[] with delete and so on"),
    OPTION(color, TEXT, 0, "always, never, or auto: on a terminal, unless NO_COLOR is set"),
    OPTION(detect_jumps, SWITCH, 0,
           "Report an access that leaves its object for other valid memory"),
    OPTION(detect_leaks, SWITCH, 0, "Report unreachable heap blocks at exit"),
    OPTION(exitcode, NUMBER, 255, "The exit status after a report"),
    OPTION(explain_path, TEXT, 0, "The scc-explain to run"),
    OPTION(halt_on_error, SWITCH, 0,
           "Stop at the first report; 0 reports each site once and goes on"),
    OPTION(handle_abort, SWITCH, 0, "Report SIGABRT"),
    OPTION(handle_segv, SWITCH, 0, "Report SIGSEGV, SIGBUS and SIGFPE"),
    OPTION(help, SWITCH, 0, "Print this list"),
    OPTION(log_path, TEXT, 0, "Write reports to PATH.PID, stdout or stderr"),
    OPTION(malloc_context_size, NUMBER, 256, "Frames kept of each allocation and free"),
    OPTION(new_delete_type_mismatch, SWITCH, 0, "Report a sized delete of the wrong size"),
    OPTION(quarantine_size_mb, NUMBER, 0, "Freed memory kept from reuse, or `unlimited`"),
    OPTION(suppressions, TEXT, 0, "A file of reports to pass over"),
    OPTION(symbolize, SWITCH, 0, "Name functions and lines; 0 leaves modules and offsets"),
};
#define TABLE_END (table + sizeof table / sizeof *table)

static void *value_of(const struct option *option) {
  return (char *)&scc_control.options + option->offset;
}

static bool set_number(const struct option *option, const char *text) {
  size_t number = 0, most = option->most ? option->most : UINT32_MAX;
  const char *digit = text;
  for (; *digit >= '0' && *digit <= '9' && number <= most; digit++)
    number = number * 10 + (size_t)(*digit - '0');
  if (!option->most && scc_is_same_text(text, "unlimited"))
    number = SCC_UNLIMITED;
  else if (*digit || !*text || number > most)
    return false;
  *(size_t *)value_of(option) = number;
  return true;
}

static bool set(const struct option *option, const char *text) {
  if (option->type == NUMBER)
    return set_number(option, text);
  if (option->type == TEXT) {
    *(const char **)value_of(option) = *text ? text : 0;
    return !scc_is_same_text(option->name, "color") || scc_is_same_text(text, "auto") ||
           scc_is_same_text(text, "always") || scc_is_same_text(text, "never");
  }
  // ASan's handle_segv also takes 2.
  bool on = scc_is_same_text(text, "1") || scc_is_same_text(text, "2") ||
            scc_is_same_text(text, "true") || scc_is_same_text(text, "yes");
  *(bool *)value_of(option) = on;
  return on || scc_is_same_text(text, "0") || scc_is_same_text(text, "false") ||
         scc_is_same_text(text, "no");
}

static size_t edit_distance(const char *typed, const char *name) {
  size_t row[sizeof table->name + 1], length = strlen(name);
  for (size_t j = 0; j <= length; j++)
    row[j] = j;
  for (; *typed; typed++) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= length; j++) {
      size_t best = scc_min(diagonal + (*typed != name[j - 1]), scc_min(row[j], row[j - 1]) + 1);
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row[length];
}

// Like dprintf, which would allocate.
#define SAY(...)                                                                                   \
  scc_syscall(SYS_write, STDERR_FILENO, scc_workspace.spare.bytes,                                 \
              snprintf(scc_workspace.spare.bytes, SCC_DRAFT_SIZE, __VA_ARGS__))

static _Noreturn void reject(const char *source, const char *problem, const char *subject) {
  snprintf(scc_workspace.spare.bytes, SCC_DRAFT_SIZE, "%s: %s '%s'", source, problem, subject);
  scc_die(scc_workspace.spare.bytes);
}

static void apply(const char *source, bool foreign, const char *name, const char *value) {
  const struct option *nearest = table;
  for (const struct option *option = table; option < TABLE_END; option++)
    if (edit_distance(name, option->name) < edit_distance(name, nearest->name))
      nearest = option;
  if (!scc_is_same_text(name, nearest->name)) {
    if (!foreign)
      SAY("scc-clang: warning: %s: unknown option '%s'; did you mean '%s'?\n", source, name,
          nearest->name);
    return;
  }
  if (!set(nearest, value))
    reject(source, "invalid value for", name);
  // ASan and LSan each have a file, so these add up.
  if (scc_is_same_text(name, "suppressions") && *value)
    scc_load_suppressions(value);
}

// `foreign` lists were written for ASan, which has many more options.
static void parse(const char *source, bool foreign, const char *list) {
  static const char separators[] = " ,:\t\n\r";
  if (!list)
    return;
  char *next = scc_keep_text(list);
  while (*(next += strspn(next, separators))) {
    char *name = next, *value = name + strcspn(name, "= ,:\t\n\r");
    bool has_value = *value == '=', ends_list = !*value;
    *value = 0;
    value += !ends_list;
    if (!has_value) { // A bare name turns a switch on.
      apply(source, foreign, name, "1");
      next = value;
      continue;
    }
    char quote = *value == '"' || *value == '\'' ? *value++ : 0;
    next = quote ? strchr(value, quote) : value + strcspn(value, separators);
    if (!next)
      reject(source, "no closing quote in the value of", name);
    if (*next)
      *next++ = 0;
    apply(source, foreign, name, value);
  }
}

static void print_help(void) {
  SAY("Options for SCC_OPTIONS, as NAME=VALUE with colons between, and their present values:\n");
  for (const struct option *option = table; option < TABLE_END; option++) {
    const void *value = value_of(option);
    if (option->type == SWITCH)
      SAY("  %s=%d", option->name, *(const bool *)value);
    else if (option->type == TEXT)
      SAY("  %s=%s", option->name, *(char *const *)value ? *(char *const *)value : "");
    else if (*(const size_t *)value == SCC_UNLIMITED)
      SAY("  %s=unlimited", option->name);
    else
      SAY("  %s=%zu", option->name, *(const size_t *)value);
    SAY("\n      %s\n", option->help);
  }
}

// libc may not have set `environ` yet. A set-user-ID program takes no orders from its caller.
static const char *variable(char **environment, const char *name) {
  for (; environment && *environment; environment++) {
    const char *text = *environment, *letter = name;
    while (*letter && *letter == *text)
      letter++, text++;
    if (!*letter && *text == '=')
      return getauxval(AT_SECURE) ? 0 : text + 1;
  }
  return 0;
}

void scc_load_options(char **environment) {
  struct scc_options *options = &scc_control.options;
  options->poses_as_asan = &__scc_poses_as_asan;
  if (&__scc_unlimited_quarantine)
    options->quarantine_size_mb = SCC_UNLIMITED;
  parse("the compiler's flags", false, __scc_built_in_options);
  if (options->poses_as_asan) {
    parse("__asan_default_options", true, __asan_default_options ? __asan_default_options() : 0);
    parse("__lsan_default_options", true, __lsan_default_options ? __lsan_default_options() : 0);
  }
  parse("__scc_default_options", false, __scc_default_options ? __scc_default_options() : 0);
  if (options->poses_as_asan) {
    parse("ASAN_OPTIONS", true, variable(environment, "ASAN_OPTIONS"));
    parse("LSAN_OPTIONS", true, variable(environment, "LSAN_OPTIONS"));
  }
  parse("SCC_OPTIONS", false, variable(environment, "SCC_OPTIONS"));
  const char *folder = variable(environment, "SCC_REPORT_FOLDER");
  if (folder && *folder) // Copied, since a process title may overwrite the environment.
    options->report_folder = scc_keep_text(folder);
  if (options->help)
    print_help();
}
