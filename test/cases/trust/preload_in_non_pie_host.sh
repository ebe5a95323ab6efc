#!/bin/sh
# libscc-preload.so gives a checked library heap checks in a plain host. That holds too for a host
# that is not position-independent and takes the address of malloc, as Debian's python3 does.
# unchecked: host
set -eu
cat > host.c <<'END'
#include <dlfcn.h>
#include <stdlib.h>
void *(*volatile get)(size_t);
void (*volatile put)(void *);
int main(void) {
  get = malloc;
  put = free;
  put(get(1));
  void *plugin = dlopen("./plugin.so", RTLD_NOW);
  if (!plugin) return 2;
  ((void (*)(int))dlsym(plugin, "store_at"))(10);
  return 0;
}
END
cat > plugin.c <<'END'
#include <stdlib.h>
void store_at(int index) {
  volatile char *block = malloc(10);
  block[index] = 1;
}
END
$CC -g -shared -fPIC plugin.c -o plugin.so
preload=$(dirname "$($CC -fscc-print-plugin)")/libscc-preload.so
for kind in pie no-pie; do
  ${PLAIN_CC:-clang-22} "-f$kind" "-$kind" host.c -o host
  LD_PRELOAD=$preload ./host > log 2>&1 || true
  grep -q heap-buffer-overflow log || { echo "heap overflow missed in a host built with -$kind"; exit 1; }
done
