// What each option is called and what it takes, and how a list of them is written. Nothing here
// touches the process, so unit tests call it; options.c applies it to the real lists.
#ifndef SCC_OPTION_TABLE_H
#define SCC_OPTION_TABLE_H

#include "shared/options.h"

enum scc_option_type {
  SCC_SWITCH_OPTION,
  SCC_LEVEL_OPTION, // a switch that takes each enum scc_level
  SCC_NUMBER_OPTION,
  SCC_TEXT_OPTION,
};

// The sanitizers that a build may pose as. If it poses as both, the later one's defaults win.
enum scc_pose { SCC_MSAN, SCC_ASAN, SCC_POSES };

// No pointers, which every checked module would have to relocate.
struct scc_option {
  char name[49];
  char help[72];
  uint8_t type;
  uint16_t offset;
  uint16_t initial;
  uint16_t limit;             // a number's largest value, or 0 if it may be "unlimited"
  char posing[SCC_POSES][17]; // the default in such a build, as a user would write it, or empty
};

// Ends with an empty name.
extern const struct scc_option scc_option_table[] __attribute__((visibility("hidden")));

// Gives each option its own default. Works before relocation.
void scc_default_options(struct scc_options *options);

// The option called `name`, or null.
const struct scc_option *scc_find_option(const char *name);
const struct scc_option *scc_nearest_option(const char *name);

// False if `value` is not one that the option takes. `is_lenient` is for a value that was written for
// another sanitizer, which takes any number and any colour. A text option keeps the pointer.
bool scc_set_option(struct scc_options *options, const struct scc_option *option, const char *value,
                    bool is_lenient);

bool scc_means_off(const char *value);

// Whether this setting of another sanitizer's asks for something that we do not do.
bool scc_asks_for_missing_feature(const char *name, const char *value);

struct scc_setting {
  const char *name;
  const char *value; // null if its closing quote is missing
};

// Cuts the next NAME=VALUE out of a list such as `a=1:b='x y',c`, and moves `*list` past it. A bare
// name has the value "1", and `#` before a name starts a comment. False at the end.
bool scc_next_setting(char **list, struct scc_setting *setting);

#endif
