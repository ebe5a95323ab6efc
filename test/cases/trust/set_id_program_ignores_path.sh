#!/bin/sh
# A program whose toolchain has gone looks for scc-explain in PATH, unless it runs with privileges
# that its caller lacks.
# unchecked: app
set -eu
cat > main.c <<'END'
#include <stdlib.h>
#include <sys/auxv.h>
int main(int argc, char **argv) {
  return argc > 1 ? !getauxval(AT_SECURE) : ((volatile char *)malloc(1))[argc];
}
END
$CC main.c -o app
LC_ALL=C sed -i 's|/bin/scc-explain|/bin/has-vanishd|' app
printf '#!/bin/sh\n: > "%s/ran"\n' "$PWD" > scc-explain
chmod +x scc-explain
PATH=$PWD:$PATH ./app 2>&1 | grep -q heap-buffer-overflow
rm ran

other_group=$({ id -G | tr ' ' '\n'; echo 65534; } | grep -vx -m1 "$(id -g)")
if ! { chgrp "$other_group" app && chmod g+s app && ./app is-secure; }; then
  echo "cannot make a set-group-ID program here"
  exit 77
fi
PATH=$PWD:$PATH ./app 2>&1 | grep -q heap-buffer-overflow
[ ! -e ran ]
