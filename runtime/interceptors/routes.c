// Finds the definitions that the stubs hide, and decides where each stub leads.
#include "interceptors.h"
#include "modules.h"
#include "route.h"
#include "shared/control.h"
#include "shared/skip_interceptor.h"

// Naming each function makes the linker take its stub from the archive, unless the program or one of
// its libraries has defined it by then.
#define SCC_INTERCEPTED(function)                                                                  \
  __asm__(".globl " #function);                                                                    \
  struct scc_route scc_route_##function = {.name = #function};                                     \
  SCC_OPTIONAL void scc_stub_##function(void);                                                     \
  SCC_HIDDEN void scc_intercept_##function(void);
#include <scc/intercepted.def>

static const struct interceptor {
  struct scc_route *route;
  void (*stub)(void), (*check)(void);
} interceptors[] = {
#define SCC_INTERCEPTED(name) {&scc_route_##name, scc_stub_##name, scc_intercept_##name},
#include <scc/intercepted.def>
};

enum { COUNT = sizeof interceptors / sizeof *interceptors };

static bool defines(const struct scc_module *module, const char *name) {
  const Elf64_Sym *symbol = scc_find_symbol(module, name);
  return symbol && symbol->st_shndx != SHN_UNDEF;
}

enum position { BEFORE_US, AFTER_US, LIBC };

static void look_in(const struct scc_module *module, enum position position,
                    struct scc_route *route) {
  const Elf64_Sym *symbol = scc_find_symbol(module, route->name);
  if (!symbol)
    return;
  if (position == BEFORE_US) { // A definition here keeps the PLT entry from leading to us.
    route->plt = symbol->st_shndx == SHN_UNDEF ? scc_code_of(module, symbol) : 0;
    return;
  }
  void *code = scc_code_of(module, symbol);
  if (!route->next)
    route->next = code;
  if (position == LIBC)
    route->libc = code;
}

// No module up to libc is ever unloaded.
static void look_up(struct scc_route *const *routes, size_t count) {
  enum position position = BEFORE_US;
  for (const struct link_map *map = scc_first_module(); map && position != LIBC;
       map = map->l_next) {
    struct scc_module module = scc_read_module(map);
    if (scc_is_this_module(map)) {
      position = AFTER_US;
      continue;
    }
    if (defines(&module, "gnu_get_libc_version"))
      position = LIBC;
    else if (position == AFTER_US && defines(&module, "__scc_skip_interceptor"))
      continue; // The preloaded library, behind a checked executable.
    for (size_t i = 0; i < count; i++)
      look_in(&module, position, routes[i]);
  }
}

void *scc_open_route(struct scc_route *route) {
  look_up(&route, 1);
  route->target = route->next;
  return route->target;
}

// This happens during start-up, under the loader's lock.
static void open_all_routes(void) {
  static bool are_open;
  if (are_open)
    return;
  are_open = true;
  struct scc_route *routes[COUNT];
  for (size_t i = 0; i < COUNT; i++)
    routes[i] = interceptors[i].route;
  look_up(routes, COUNT);
  for (size_t i = 0; i < COUNT; i++)
    routes[i]->target = routes[i]->next;
  scc_route_comparisons_to_engine();
}

void *__scc_skip_interceptor(void *function) {
  open_all_routes();
  for (const struct interceptor *each = interceptors; each < interceptors + COUNT; each++)
    if (function && (function == each->stub || function == each->route->plt))
      return each->route->next;
  return function;
}

void scc_start_interceptors(void) {
  open_all_routes();
  for (const struct interceptor *each = interceptors; each < interceptors + COUNT; each++) {
    struct scc_route *route = each->route;
    bool checks = scc_control.options.check_inside_libraries && route->target == route->libc;
    route->target = checks ? (void *)each->check : route->next;
  }
}
