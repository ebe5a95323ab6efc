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
  struct scc_route __scc_route_##function = {.name = #function};                                   \
  SCC_OPTIONAL void __scc_stub_##function(void);                                                   \
  SCC_HIDDEN void scc_intercept_##function(void);
#include <intercepted.def>

static const struct interceptor {
  struct scc_route *route;
  void (*stub)(void), (*check)(void);
} interceptors[] = {
#define SCC_INTERCEPTED(name) {&__scc_route_##name, __scc_stub_##name, scc_intercept_##name},
#include <intercepted.def>
};

enum { COUNT = sizeof interceptors / sizeof *interceptors };

static bool defines(const struct scc_module *module, const char *name) {
  const Elf64_Sym *symbol = scc_find_symbol(module, name);
  return symbol && symbol->st_shndx != SHN_UNDEF;
}

// The preloaded library behind a checked executable, and the kernel's vDSO, whose functions the loader
// binds nobody to.
static bool is_passed_over(const struct scc_module *module) {
  return defines(module, "__scc_skip_interceptor") || defines(module, "__vdso_clock_gettime");
}

enum position { BEFORE_US, AFTER_US, LIBC };

// No module up to libc is ever unloaded. Threads that race here find the same.
void scc_look_up_route(struct scc_route *route) {
  enum position position = BEFORE_US;
  void *next = 0;
  for (const struct link_map *map = scc_first_module(); map && position != LIBC;
       map = map->l_next) {
    if (scc_is_this_module(map)) {
      position = AFTER_US;
      continue;
    }
    struct scc_module module = scc_read_module(map);
    if (defines(&module, "gnu_get_libc_version"))
      position = LIBC;
    const Elf64_Sym *symbol = scc_find_symbol(&module, route->name);
    if (!symbol || (position != LIBC && is_passed_over(&module)))
      continue;
    void *code = scc_code_of(&module, symbol);
    if (position == BEFORE_US) // A definition here keeps the PLT entry from leading to us.
      route->plt = symbol->st_shndx == SHN_UNDEF ? code : 0;
    else if (!next)
      next = code;
    if (position == LIBC)
      route->libc = code;
  }
  route->leads_to_libc = next == route->libc;
  __atomic_store_n(&route->next, next, __ATOMIC_RELEASE);
}

static bool are_checking;

void *scc_open_route(struct scc_route *route) {
  scc_libc_behind(route);
  if (!route->next)
    scc_die(
        "the program calls a function that this glibc lacks; run it with the one it was built for");
  void *target = route->next;
  for (size_t i = 0; are_checking && route->leads_to_libc && i < COUNT; i++)
    if (interceptors[i].route == route)
      target = (void *)interceptors[i].check;
  __atomic_store_n(&route->target, target, __ATOMIC_RELEASE);
  return target;
}

// This happens during start-up, under the loader's lock.
static void prepare_routes(void) {
  static bool are_prepared;
  if (are_prepared)
    return;
  are_prepared = true;
  // Only a look-up shows which function a host's PLT entry stands for.
  const struct link_map *executable = scc_first_module();
  if (!scc_is_this_module(executable) && !executable->l_addr)
    for (size_t i = 0; i < COUNT; i++)
      scc_libc_behind(interceptors[i].route);
  scc_route_comparisons_to_engine();
}

void *__scc_skip_interceptor(void *function) {
  prepare_routes();
  const bool is_preloaded = !scc_is_this_module(scc_first_module());
  for (const struct interceptor *each = interceptors; function && each < interceptors + COUNT;
       each++)
    if (function == each->stub || (is_preloaded && function == each->route->plt)) {
      scc_libc_behind(each->route);
      return each->route->next ? each->route->next : function;
    }
  return function;
}

void scc_start_interceptors(void) {
  prepare_routes();
  are_checking = scc_control.options.check_inside_libraries;
  for (size_t i = 0; i < COUNT; i++)
    if (interceptors[i].route->target)
      interceptors[i].route->target = 0;
}
