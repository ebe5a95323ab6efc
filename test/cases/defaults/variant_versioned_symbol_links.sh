#!/bin/sh
# A function that is declared with a versioned name, as in asm("realpath@GLIBC_2.2.5"), must link and run.
set -eu
cat > lib.c <<'EOF'
int fill_v1(int *p) { return *p = 1; }
int fill_v2(int *p) { return *p = 2; }
__asm__(".symver fill_v1, fill@V1\n.symver fill_v2, fill@@V2");
EOF
printf 'V1 { global: fill; local: *; };\nV2 { global: fill; } V1;\n' > map
cat > main.c <<'EOF'
int old_fill(int *) __asm__("fill@V1");
int main(int argc, char **argv) { int a[4] = {0}; return old_fill(&a[argc]) != 1; }
EOF
for flags in -O0 '-O2 -flto -fuse-ld=lld' '-fscc-fields -fuse-ld=lld' -fscc-uninitialized \
  '-O2 -fscc-uninitialized'; do
  $CC $flags -fPIC -shared -Wl,--version-script=map lib.c -o libfill.so
  $CC $flags main.c ./libfill.so -o app 2> err || { echo "$flags: $(head -1 err)"; exit 1; }
  ./app
done
