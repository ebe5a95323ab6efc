#include "option_table.h"

#include "base/sys.h"

// A row may end with other defaults, for the builds that pose as another sanitizer.
#define AS_ASAN(value) .posing[SCC_ASAN] = #value
#define AS_MSAN(value) .posing[SCC_MSAN] = #value

#define OPTION(option, kind, value, most, text, ...)                                               \
  {.name = #option,                                                                                \
   .help = {text},                                                                                 \
   .type = (kind),                                                                                 \
   .offset = offsetof(struct scc_options, option),                                                 \
   .initial = (value),                                                                             \
   .limit = (most),                                                                                \
   __VA_ARGS__}
#define SWITCH(name, initial, ...) OPTION(name, SCC_SWITCH_OPTION, initial, 0, __VA_ARGS__, )
#define LEVEL(name, initial, ...) OPTION(name, SCC_LEVEL_OPTION, initial, 0, __VA_ARGS__, )
#define NUMBER(name, initial, limit, ...)                                                          \
  OPTION(name, SCC_NUMBER_OPTION, initial, limit, __VA_ARGS__, )
#define TEXT(name, ...) OPTION(name, SCC_TEXT_OPTION, 0, 0, __VA_ARGS__, )

const struct scc_option scc_option_table[] = {
    // After a report
    SWITCH(halt_on_error, 1, "Stop at the first report; 0 goes on"),
    SWITCH(suppress_equal_pcs, 1, "When going on, report each site only once"),
    NUMBER(exitcode, 86, 255, "The exit status after a report"),
    SWITCH(abort_on_error, 0, "End by abort(), and so a core dump, after a report"),
    SWITCH(share_with_ubsan, 0, "UBSan follows exitcode, abort_on_error and log_path too",
           AS_ASAN(1), AS_MSAN(1)),
    NUMBER(sleep_before_dying, 0, UINT16_MAX, "Seconds to wait for a debugger after a report"),
    NUMBER(sleep_after_init, 0, UINT16_MAX, "Seconds to wait for a debugger at the start"),

    // Where reports go, and how they look
    TEXT(log_path, "Write reports to PATH.PID, stdout or stderr"),
    SWITCH(expand_log_path, 0, "Replace %p, %H and %t in that path, and make its folders",
           AS_ASAN(1), AS_MSAN(1)),
    SWITCH(log_exe_name, 0, "Write them to PATH.PROGRAM.PID, and name the program in each"),
    TEXT(log_suffix, "End the log's name with this"),
    SWITCH(tell_harness, 1, "Also show reports on the stderr of pytest, CTest, Meson or automake"),
    TEXT(report_folder, "Also leave records for `scc-report show` in this folder"),
    TEXT(tool_name, "The name in reports, in place of SccSanitizer", AS_ASAN(AddressSanitizer),
         AS_MSAN(MemorySanitizer)),
    TEXT(leak_tool_name, "Another name for reports of leaks", AS_ASAN(LeakSanitizer)),
    TEXT(uninitialized_tool_name, "Another name for reports of uninitialised values",
         AS_MSAN(MemorySanitizer)),
    SWITCH(asan_wording, 0, "Name the kinds of report, and describe signals, as ASan does",
           AS_ASAN(1), AS_MSAN(1)),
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
    SWITCH(print_suppressions, 0, "List the suppressions that hid leaks", AS_ASAN(1)),

    // What is checked
    SWITCH(detect_jumps, 1, "Report an access that leaves its object for other valid memory"),
    SWITCH(detect_stack_use_after_return, 1, "Keep dead locals dead, in code compiled for that"),
    SWITCH(detect_container_overflow, 1, "Report an access to a container's spare capacity"),
    SWITCH(allow_user_poisoning, 1, "Let the program poison memory"),
    NUMBER(detect_odr_violation, 1, 2, "Report a global defined twice; 1 only if the sizes differ",
           AS_ASAN(2)),
    NUMBER(detect_invalid_pointer_pairs, 0, 2,
           "Report < and - across objects, if compiled for that; 1 allows null"),
    SWITCH(detect_invalid_join, 0, "Report a join of a thread that was joined or detached",
           AS_ASAN(1)),
    SWITCH(check_initialization_order, 0, "Report a use of a global before its constructor"),
    SWITCH(strict_init_order, 0, "The same, even if this link's order happens to be right"),
    NUMBER(report_globals, 1, 3, "Report overflows of globals"),
    SWITCH(poison_heap, 1, "Report overflows of heap blocks, and their use after free"),
    SWITCH(poison_partial, 1, "Report them in the last 8-byte word of a block or global too"),
    SWITCH(poison_array_cookie, 1, "Report an access to the count that new[] keeps"),

    // Uninitialised values
    SWITCH(report_umrs, 1, "Report their use, in code compiled for that"),
    SWITCH(report_padding, 0,
           "Report what looks like a struct's padding when it is written to a file", AS_MSAN(1)),
    SWITCH(poison_in_malloc, 1, "A new block is unwritten"),
    SWITCH(poison_in_free, 1, "So is a freed block"),
    SWITCH(poison_in_dtor, 1, "So is an object whose destructor has run"),
    NUMBER(origin_history_size, 7, 7, "Stores kept of a value's way; 0 for no limit"),
    NUMBER(origin_history_per_stack_limit, 20000, UINT16_MAX,
           "Ways that one store may be kept in; 0 for no limit"),
    NUMBER(store_context_size, 20, 256, "Frames kept of each such store"),

    // The heap
    NUMBER(quarantine_size_mb, 16, 0, "Freed memory kept from reuse, or `unlimited`"),
    SWITCH(sweep_before_reuse, 1, "Keep a freed block from reuse while a pointer to it is left"),
    NUMBER(max_malloc_fill_size, 0, 0, "Fill this many bytes of each new block", AS_ASAN(4096)),
    NUMBER(malloc_fill_byte, 0xbe, 255, "With this value"),
    NUMBER(max_free_fill_size, 0, 0, "Fill this many bytes of each freed block"),
    NUMBER(free_fill_byte, 0x55, 255, "With this value"),
    SWITCH(alloc_dealloc_mismatch, 1, "Report malloc with delete, new[] with delete and so on"),
    SWITCH(new_delete_type_mismatch, 1, "Report a delete of the wrong size or alignment"),
    SWITCH(check_malloc_usable_size, 0, "Report malloc_usable_size of what is no live block",
           AS_ASAN(1)),
    LEVEL(allocator_may_return_null, SCC_AUTO,
          "Let an allocation fail; auto reports only those over the next limit"),
    NUMBER(max_allocation_size_mb, 0, 0, "Refuse any larger allocation; 0 for no limit"),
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
    LEVEL(detect_leaks, 0, "Report unreachable heap blocks; auto not under a seccomp filter",
          AS_ASAN(auto)),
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
    LEVEL(handle_segv, 1, "Report SIGSEGV; 2 keeps the program from handling it"),
    LEVEL(handle_sigbus, SCC_AUTO, "The same for SIGBUS; auto follows handle_segv", AS_ASAN(1),
          AS_MSAN(1)),
    LEVEL(handle_sigfpe, SCC_AUTO, "The same for SIGFPE; auto follows handle_segv", AS_ASAN(1),
          AS_MSAN(1)),
    LEVEL(handle_sigill, 0, "The same for SIGILL"),
    LEVEL(handle_sigtrap, 0, "The same for SIGTRAP"),
    LEVEL(handle_abort, 0, "The same for SIGABRT"),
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

void scc_default_options(struct scc_options *options) {
  for (const struct scc_option *option = scc_option_table; *option->name; option++) {
    if (option->type == SCC_NUMBER_OPTION)
      *(size_t *)value_of(options, option) = option->initial;
    else if (option->type != SCC_TEXT_OPTION)
      *(uint8_t *)value_of(options, option) = (uint8_t)option->initial;
  }
  options->log_file = 2;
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

bool scc_means_off(const char *value) { return scc_is_among(value, "0 false no "); }

static bool set_switch(struct scc_options *options, const struct scc_option *option,
                       const char *value) {
  bool has_levels = option->type == SCC_LEVEL_OPTION;
  uint8_t *level = value_of(options, option);
  if (scc_means_off(value))
    *level = SCC_OFF;
  else if (scc_is_among(value, "1 true yes "))
    *level = SCC_ON;
  else if (scc_is_among(value, "2 exclusive "))
    *level = has_levels ? SCC_EXCLUSIVE : SCC_ON;
  else if (has_levels && scc_is_same_text(value, "auto"))
    *level = SCC_AUTO;
  else
    return false;
  return true;
}

static bool set_number(struct scc_options *options, const struct scc_option *option,
                       const char *value, bool is_lenient) {
  size_t *number = value_of(options, option), limit = option->limit ? option->limit : UINT32_MAX;
  if (!option->limit && scc_is_same_text(value, "unlimited")) {
    *number = number == &options->quarantine_size_mb ? SCC_UNLIMITED : 0;
    return true;
  }
  bool is_negative = *value == '-';
  const char *digit = value + (is_lenient && (is_negative || *value == '+'));
  size_t given = 0;
  for (; *digit >= '0' && *digit <= '9'; digit++)
    given = scc_min(given * 10 + (size_t)(*digit - '0'), (size_t)UINT32_MAX + 1);
  if (*digit || (!is_lenient && (!*value || given > limit)))
    return false;
  if (number == &options->exitcode)
    *number = (uint8_t)(is_negative ? -given : given); // As the kernel would.
  else if (!is_negative)                               // -1 is how ASan spells "the default".
    *number = scc_min(given, limit);
  return true;
}

static bool set_text(struct scc_options *options, const struct scc_option *option,
                     const char *value, bool is_lenient) {
  const char **text = value_of(options, option);
  if (text == &options->color && !scc_is_among(value, "always auto never ")) {
    if (!is_lenient)
      return false;
    value = "never";
  }
  bool is_default = text == &options->stack_trace_format && scc_is_same_text(value, "DEFAULT");
  *text = *value && !is_default ? value : 0;
  return true;
}

bool scc_set_option(struct scc_options *options, const struct scc_option *option, const char *value,
                    bool is_lenient) {
  return option->type == SCC_TEXT_OPTION     ? set_text(options, option, value, is_lenient)
         : option->type == SCC_NUMBER_OPTION ? set_number(options, option, value, is_lenient)
                                             : set_switch(options, option, value);
}

bool scc_asks_for_missing_feature(const char *name, const char *value) {
  return *value && !scc_means_off(value) &&
         scc_is_among(name, "coverage detect_write_exec handle_ioctl hard_rss_limit_mb "
                            "log_to_syslog mmap_limit_mb poison_heap_with_zeroes "
                            "poison_stack_with_zeroes soft_rss_limit_mb ");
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
    in_comment = *next == '#' || (in_comment && *next != '\n' && *next != '\r');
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
