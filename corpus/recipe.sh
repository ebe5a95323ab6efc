# shellcheck shell=bash disable=SC2034
# What a file in recipes/ may set, with the defaults. It is named after its Debian 12 source package.

package=''     # the source package, if the recipe has another name
system='make'  # the build system
needs=()       # Debian packages that the build or the tests need
minutes=1      # rough CPU time, so that long packages start first
allocators=''  # one of the shipped descriptions, for the compiler to use
expected=()    # a pattern for each bug that the tests run into, as in 'KIND .*FILE:LINE'
unwritten=()   # functions that truly use unwritten memory, to suppress under -fscc-uninitialized
incidental=()  # patterns for lines of a config.h that record who configured it, when or where

# The steps. Each runs under "bash -e -o pipefail" from the top of the source tree, with $CC, $CXX
# and $JOBS set. Checked programs write their reports into the folder $REPORTS.
configure() { :; }
build() { make -j"$JOBS"; }
check() { make check; }
