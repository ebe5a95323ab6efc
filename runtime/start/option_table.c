#include "option_table.h"

#include "base/sys.h"

#include <signal.h>

#define OPTION(name, type, initial, limit, help)                                                   \
  {#name, help, type, offsetof(struct scc_options, name), initial, limit}
#define SWITCH(name, initial, help) OPTION(name, SCC_SWITCH_OPTION, initial, 0, help)
#define SIGNAL(name, initial, signal)                                                              \
  OPTION(name, SCC_SIGNAL_OPTION, initial, signal,                                                 \
         "Report " #signal "; 2 keeps the program from handling it")
#define NUMBER(name, initial, limit, help) OPTION(name, SCC_NUMBER_OPTION, initial, limit, help)
#define TEXT(name, help) OPTION(name, SCC_TEXT_OPTION, 0, 0, help)

const struct scc_option scc_option_table[] = {
    // After a report
    SWITCH(halt_on_error, 1, "Stop at the first report; 0 goes on"),
    SWITCH(suppress_equal_pcs, 1, "When going on, report each site only once"),
    NUMBER(exitcode, 86, 255, "The exit status after a report"),
    SWITCH(abort_on_error, 0, "End by abort(), and so a core dump, after a report"),
    NUMBER(sleep_before_dying, 0, UINT16_MAX, "Seconds to wait for a debugger after a report"),
    NUMBER(sleep_after_init, 0, UINT16_MAX, "Seconds to wait for a debugger at the start"),

    // Where reports go, and how they look
    TEXT(log_path, "Write reports to PATH.PID, stdout or stderr"),
    SWITCH(log_exe_name, 0, "Write them to PATH.PROGRAM.PID, and name the program in each"),
    TEXT(log_suffix, "End the log's name with this"),
    TEXT(color, "always, never, or auto: on a terminal, unless NO_COLOR is set"),
    SWITCH(symbolize, 1, "Name functions and lines; 0 leaves modules and offsets"),
    TEXT(explain_path, "The scc-explain to run"),
    NUMBER(explain_timeout, 20, 0, "Seconds to wait for it, or `unlimited`"),
    SWITCH(full_stacks, 0, "Fold no frames, and cut no names short"),
    SWITCH(demangle, 1, "Show C++ names as the source has them"),
    SWITCH(symbolize_inline_frames, 1, "Give each inlined function a frame"),
    SWITCH(symbolize_vs_style, 0, "Write FILE(LINE,COLUMN), as Visual Studio does"),
    TEXT(strip_path_prefix, "Drop each path in a stack up to the end of this text"),
    TEXT(stack_trace_format, "How to write a frame, as in '#%n %f %S'"),
    NUMBER(dedup_token_length, 0, 256, "Follow a stack with a DEDUP_TOKEN of this many functions"),
    SWITCH(print_summary, 1, "End a report with a SUMMARY line"),
    SWITCH(print_cmdline, 0, "Show the command line in a report"),
    NUMBER(malloc_context_size, 30, 256, "Frames kept of each allocation and free"),
    SWITCH(fast_unwind_on_malloc, 1, "Find those frames by frame pointers; 0 is slow but sure"),
    TEXT(suppressions, "A file of reports to pass over"),
    SWITCH(print_suppressions, 1, "List the suppressions that hid leaks"),

    // What is checked
    SWITCH(detect_jumps, 1, "Report an access that leaves its object for other valid memory"),
    SWITCH(detect_stack_use_after_return, 1, "Keep dead locals dead, in code compiled for that"),
    SWITCH(detect_container_overflow, 1, "Report an access to a container's spare capacity"),
    SWITCH(allow_user_poisoning, 1, "Let the program poison memory"),
    NUMBER(detect_odr_violation, 2, 2, "Report a global defined twice; 1 only if the sizes differ"),
    SWITCH(check_initialization_order, 0, "Report a use of a global before its constructor"),
    SWITCH(strict_init_order, 0, "The same, even if this link's order happens to be right"),
    NUMBER(report_globals, 1, 3, "Report overflows of globals"),
    SWITCH(poison_heap, 1, "Report overflows of heap blocks, and their use after free"),
    SWITCH(poison_partial, 1, "Report them in the last 8-byte word of a block or global too"),
    SWITCH(poison_array_cookie, 1, "Report an access to the count that new[] keeps"),

    // The heap
    NUMBER(quarantine_size_mb, 16, 0, "Freed memory kept from reuse, or `unlimited`"),
    SWITCH(alloc_dealloc_mismatch, 1, "Report malloc with delete, new[] with delete and so on"),
    SWITCH(new_delete_type_mismatch, 1, "Report a delete of the wrong size or alignment"),
    SWITCH(check_malloc_usable_size, 0, "Report malloc_usable_size of what is no live block"),
    SWITCH(allocator_may_return_null, 1, "Let an allocation fail; 0 reports it"),
    NUMBER(max_allocation_size_mb, 0, 0, "Fail any larger allocation; 0 for no limit"),
    SWITCH(allocator_frees_and_returns_null_on_realloc_zero, 1, "realloc(p, 0) returns null"),

    // Library calls
    SWITCH(check_inside_libraries, 1, "Check the calls that unchecked code makes to libc"),
    SWITCH(replace_str, 1, "Check the string functions"),
    SWITCH(replace_intrin, 1, "Check memcpy, memmove and memset"),
    SWITCH(check_printf, 1, "Check the arguments of printf and its kin"),
    SWITCH(strict_string_checks, 0, "A string must be terminated, even if it is read only in part"),
    SWITCH(strict_memcmp, 1, "memcmp reads all its bytes, even past the first difference"),
    SWITCH(intercept_intrin, 1, "Check memcpy, memmove and memset"),
    SWITCH(intercept_memcmp, 1, "Check memcmp and bcmp"),
    SWITCH(intercept_memmem, 1, "Check memmem"),
    SWITCH(intercept_send, 1, "Check the data given to send and its kin"),
    SWITCH(intercept_stat, 1, "Check the path given to stat and its kin"),
    SWITCH(intercept_strchr, 1, "Check strchr, strchrnul and strrchr"),
    SWITCH(intercept_strcmp, 1, "Check strcmp and strncmp"),
    SWITCH(intercept_strlen, 1, "Check strlen and strnlen"),
    SWITCH(intercept_strndup, 1, "Check strndup"),
    SWITCH(intercept_strpbrk, 1, "Check strpbrk"),
    SWITCH(intercept_strspn, 1, "Check strspn and strcspn"),
    SWITCH(intercept_strstr, 1, "Check strstr and strcasestr"),
    SWITCH(intercept_strtok, 1, "Check strtok"),

    // Leaks
    SWITCH(detect_leaks, 0, "Report unreachable heap blocks"),
    SWITCH(leak_check_at_exit, 1, "Look for them at exit, and not only when the program asks"),
    NUMBER(max_leaks, 0, 0, "Show only this many of them; 0 shows all"),
    SWITCH(report_objects, 0, "List the address of each"),
    SWITCH(use_globals, 1, "A pointer in a global keeps a block reachable"),
    SWITCH(use_stacks, 1, "So does one on a stack"),
    SWITCH(use_registers, 1, "So does one in a register"),
    SWITCH(use_tls, 1, "So does one in a thread-local"),
    SWITCH(use_root_regions, 1, "So does one in a region of __lsan_register_root_region"),
    SWITCH(use_poisoned, 0, "So does one in poisoned memory"),
    SWITCH(use_unaligned, 0, "So does one that is not aligned"),

    // Signals
    SIGNAL(handle_segv, 1, SIGSEGV),
    SIGNAL(handle_sigbus, 1, SIGBUS),
    SIGNAL(handle_sigfpe, 1, SIGFPE),
    SIGNAL(handle_sigill, 0, SIGILL),
    SIGNAL(handle_sigtrap, 0, SIGTRAP),
    SIGNAL(handle_abort, 0, SIGABRT),
    SWITCH(allow_user_segv_handler, 1, "0 makes each 1 above a 2"),
    SWITCH(use_sigaltstack, 1, "Handle signals on a stack of their own, to report stack overflows"),

    // About the runtime
    SWITCH(warn_unchecked, 1, "Say so when the heap cannot be checked"),
    NUMBER(verbosity, 0, UINT16_MAX,
           "1 lists what is checked: whose malloc, which modules and pools"),
    SWITCH(help, 0, "Print this list"),
    {.name = ""},
};

static void *value_of(struct scc_options *options, const struct scc_option *option) {
  return (char *)options + option->offset;
}

void scc_default_options(struct scc_options *options, size_t first) {
  for (const struct scc_option *option = scc_option_table; *option->name; option++) {
    if (option->offset < first || option->type == SCC_TEXT_OPTION)
      continue;
    if (option->type == SCC_NUMBER_OPTION)
      *(size_t *)value_of(options, option) = option->initial;
    else
      *(bool *)value_of(options, option) = option->initial;
  }
  if (!first)
    options->log_file = 2;
  options->known_size = sizeof *options;
}

const struct scc_option *scc_find_option(const char *name) {
  for (const struct scc_option *option = scc_option_table; *option->name; option++)
    if (scc_is_same_text(option->name, name))
      return option;
  return 0;
}

static size_t edit_distance(const char *typed, const char *name) {
  size_t costs[sizeof scc_option_table->name + 1], length = scc_length(name);
  for (size_t j = 0; j <= length; j++)
    costs[j] = j;
  for (; *typed; typed++) {
    size_t diagonal = costs[0]++;
    for (size_t j = 1; j <= length; j++) {
      size_t replaced = diagonal + (*typed != name[j - 1]);
      diagonal = costs[j];
      costs[j] = scc_min(replaced, scc_min(costs[j], costs[j - 1]) + 1);
    }
  }
  return costs[length];
}

const struct scc_option *scc_nearest_option(const char *name) {
  const struct scc_option *nearest = scc_option_table;
  for (const struct scc_option *option = nearest; *option->name; option++)
    if (edit_distance(name, option->name) < edit_distance(name, nearest->name))
      nearest = option;
  return nearest;
}

static bool means_off(const char *value) { return scc_is_among(value, "0 false no "); }

static bool set_switch(struct scc_options *options, const struct scc_option *option,
                       const char *value) {
  bool is_exclusive = scc_is_among(value, "2 exclusive ");
  bool is_on = is_exclusive || scc_is_among(value, "1 true yes ");
  if (!is_on && !means_off(value))
    return false;
  *(bool *)value_of(options, option) = is_on;
  if (option->type == SCC_SIGNAL_OPTION) {
    options->exclusive_signals &= ~(1U << option->limit);
    options->exclusive_signals |= (uint32_t)is_exclusive << option->limit;
  }
  return true;
}

static bool set_number(struct scc_options *options, const struct scc_option *option,
                       const char *value, bool as_asan) {
  size_t *number = value_of(options, option), limit = option->limit ? option->limit : UINT32_MAX;
  if (!option->limit && scc_is_same_text(value, "unlimited")) {
    *number = number == &options->quarantine_size_mb ? SCC_UNLIMITED : 0;
    return true;
  }
  bool is_negative = *value == '-';
  const char *digit = value + (as_asan && (is_negative || *value == '+'));
  size_t given = 0;
  for (; *digit >= '0' && *digit <= '9'; digit++)
    given = scc_min(given * 10 + (size_t)(*digit - '0'), (size_t)UINT32_MAX + 1);
  if (*digit || (!as_asan && (!*value || given > limit)))
    return false;
  if (number == &options->exitcode)
    *number = (uint8_t)(is_negative ? -given : given); // As the kernel would.
  else if (!is_negative)                               // -1 is how ASan spells "the default".
    *number = scc_min(given, limit);
  return true;
}

static bool set_text(struct scc_options *options, const struct scc_option *option,
                     const char *value, bool as_asan) {
  const char **text = value_of(options, option);
  if (text == &options->color && !scc_is_among(value, "always auto never ")) {
    if (!as_asan)
      return false;
    value = "never";
  }
  bool is_default = text == &options->stack_trace_format && scc_is_same_text(value, "DEFAULT");
  *text = *value && !is_default ? value : 0;
  return true;
}

bool scc_set_option(struct scc_options *options, const struct scc_option *option, const char *value,
                    bool as_asan) {
  if (!(option->type == SCC_TEXT_OPTION     ? set_text(options, option, value, as_asan)
        : option->type == SCC_NUMBER_OPTION ? set_number(options, option, value, as_asan)
                                            : set_switch(options, option, value)))
    return false;
  options->given[option->offset / 8] |= 1 << option->offset % 8;
  // Our handle_segv, unlike ASan's, stands for the other faults too.
  if (value_of(options, option) == &options->handle_segv && !as_asan) {
    if (!scc_was_given(options, &options->handle_sigbus))
      options->handle_sigbus = options->handle_segv;
    if (!scc_was_given(options, &options->handle_sigfpe))
      options->handle_sigfpe = options->handle_segv;
  }
  return true;
}

bool scc_asks_for_missing_feature(const char *name, const char *value) {
  return *value && !means_off(value) &&
         scc_is_among(name, "coverage detect_invalid_join detect_invalid_pointer_pairs "
                            "detect_write_exec handle_ioctl hard_rss_limit_mb log_to_syslog "
                            "malloc_fill_byte max_free_fill_size "
                            "max_malloc_fill_size mmap_limit_mb soft_rss_limit_mb ");
}

static bool is_separator(char c) {
  return c == ':' || c == ',' || c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

// Ends the text at `end`, and returns what followed it.
static char *cut_at(char *end) {
  bool is_last = !*end;
  *end = 0;
  return end + !is_last;
}

bool scc_next_setting(char **list, struct scc_setting *setting) {
  char *next = *list;
  for (bool in_comment = false; *next && (in_comment || is_separator(*next) || *next == '#');
       next++)
    in_comment = *next == '#' || (in_comment && *next != '\n');
  if (!*next)
    return false;
  *setting = (struct scc_setting){next, "1"};
  while (*next && *next != '=' && !is_separator(*next))
    next++;
  if (*next == '=') {
    next = cut_at(next);
    char quote = *next == '"' || *next == '\'' ? *next++ : 0;
    setting->value = next;
    while (*next && (quote ? *next != quote : !is_separator(*next)))
      next++;
    if (*next != quote && quote)
      setting->value = 0;
  }
  *list = cut_at(next);
  return true;
}
