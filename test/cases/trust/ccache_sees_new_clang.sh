#!/bin/sh
# ccache identifies the compiler by the file that it runs, which for us is only the wrapper.
# So an upgrade of the clang behind it must be made known, as that of the plugins is.
set -e
export CCACHE_DIR="$PWD/cache"
install_clang() {
  printf '#!/bin/sh\nexec %s %s "$@"\n' "${PLAIN_CC:-clang-22}" "$1" > clang
  chmod +x clang
  touch -d "$2" clang
}
compile() { ccache "$CC" -fscc-clang="$PWD/clang" -c a.c; }
echo 'int main(void) { return RELEASE; }' > a.c
touch -d '1 hour ago' a.c
install_clang -DRELEASE=1 '2 days ago'
compile
install_clang -DRELEASE=0 '1 day ago'
compile
$CC a.o -o a
./a

# REQUIRES: debian
