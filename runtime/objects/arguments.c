#include "arguments.h"

#include "registry.h"

static void add(const char *name, const void *start, size_t size) {
  struct scc_object object = {
      .start = (uintptr_t)start, .size = size, .name = name, .kind = SCC_ARGV, .gapless = true};
  scc_add_record(0, &object, (struct scc_range){object.start, scc_end_of(&object)});
}

// Takes the strings that the kernel laid end to end. Code before main may have put in others.
static void add_strings(const char *name, char **vector, size_t count, struct scc_range *block) {
  for (size_t i = 0; i < count; i++) {
    uintptr_t start = (uintptr_t)vector[i];
    if (start < block->high)
      continue;
    size_t size = scc_length(vector[i]) + 1;
    add(name, vector[i], size);
    *block = (struct scc_range){block->low ? block->low : start, start + size};
  }
}

extern void *__libc_stack_end;

void *scc_register_arguments(int argc, char **argv) {
  // A program may call its own main, with a vector that is some other object.
  if (argc < 0 || (uintptr_t)argv - (uintptr_t)__libc_stack_end > 2 * sizeof *argv ||
      !scc_lock_registry())
    return (void *)argv;
  if (!scc_control.registry.argument_strings.high) {
    char **environment = argv + argc + 1;
    size_t variables = 0;
    while (environment[variables])
      variables++;
    add("argv", (void *)argv, ((size_t)argc + 1) * sizeof *argv);
    add("envp", (void *)environment, (variables + 1) * sizeof *environment);
    struct scc_range block = {0, (uintptr_t)(environment + variables)};
    add_strings("a string of argv", argv, (size_t)argc, &block);
    add_strings("a string of the environment", environment, variables, &block);
    scc_control.registry.argument_strings = block;
  }
  scc_unlock_registry();
  return (void *)argv;
}

bool scc_is_process_title(const struct scc_object *origin, uintptr_t address, size_t size,
                          bool writes) {
  struct scc_range block = scc_control.registry.argument_strings;
  if (origin->kind != SCC_ARGV || !scc_in_range(block, origin->start) ||
      !scc_in_range(block, address) || size > block.high - address)
    return false;
  // Unchecked code may have written the title, in which case a terminator is gone.
  return *(const char *)(scc_end_of(origin) - 1) != 0 || (writes && origin->start == block.low);
}

void scc_join_argument_strings(void) {
  struct scc_range block = scc_control.registry.argument_strings;
  if (!scc_lock_registry())
    return;
  add("the strings of argv and the environment", (void *)block.low, block.high - block.low);
  scc_unlock_registry();
}
