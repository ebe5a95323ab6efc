#!/usr/bin/env bash
# Builds real projects from their Debian source packages with $CC and $CXX, and runs their own tests.
#
# With scc-clang as $CC, a package passes only if its processes made exactly the reports that its
# recipe expects, and if each config.h is the same as plain clang's. Only the download reaches
# another host.
set -u -o pipefail

HERE=$(dirname "$(realpath "$0")")
readonly HERE

readonly USAGE='usage: run.sh [OPTION...] [PACKAGE...]
  -w WORKDIR   holds downloads/, build/, logs/ and reports/ (default: ./corpus-work)
  -p COUNT     packages to run side by side (default: 1)
  -s STEP      keep the trees of the last run, and start at "build" or "check"
  -n           only print the Debian packages that the run needs

  CC, CXX      compilers under test; may include options (default: cc, c++)
  EXTRA_FLAGS  options to add to both, such as -fscc-fields
  SCC_OPTIONS  reaches the checked programs as usual
  JOBS         parallel jobs within a package (default: the cores, divided by COUNT)
  TIMEOUT      seconds allowed for each step of a package (default: 1800)

The exit status is 0 if all passed, 1 if any failed, and 2 if the run could not start.'

die() {
    echo "corpus: $*" >&2
    exit 2
}

# Prints the words of one of a recipe's settings, one on each line.
setting() (
    # shellcheck source=/dev/null
    source "$HERE/recipe.sh" && source "$HERE/recipes/$1.sh"
    local -n words=$2
    local word
    for word in "${words[@]}"; do echo "$word"; done
)

longest_first() {
    local name
    for name; do echo "$(setting "$name" minutes) $name"; done | sort -k1,1nr -k2 | uniq | cut -d' ' -f2
}

needed_packages() {
    local name
    { printf '%s\n' dpkg-dev make; for name; do setting "$name" needs; done; } | sort -u
}

require_tools() {
    local package missing=()
    for package in $(needed_packages "$@"); do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} == 0)) || die "missing build dependencies; run: apt-get install ${missing[*]}"
    command -v "${CC%% *}" >/dev/null || die "C compiler not found: $CC"
    command -v "${CXX%% *}" >/dev/null || die "C++ compiler not found: $CXX"
}

run_packages() {
    local name running=0 passed=0
    await_one() {
        wait -n && passed=$((passed + 1))
        running=$((running - 1))
    }
    trap 'kill $(jobs -p) 2>/dev/null; exit 130' INT TERM
    for name; do
        ((running < side_by_side)) || await_one
        "$HERE/package.sh" "$work" "$name" "$first_step" &
        running=$((running + 1))
    done
    while ((running)); do await_one; done
    echo "$passed passed, $(($# - passed)) failed"
    ((passed == $#))
}

mapfile -t all_packages < <(basename -s .sh "$HERE"/recipes/*.sh)
work=corpus-work side_by_side=1 first_step=configure lists_needs=false
while getopts w:p:s:nh option; do
    case $option in
    w) work=$OPTARG ;;
    p) side_by_side=$OPTARG ;;
    s) first_step=$OPTARG ;;
    n) lists_needs=true ;;
    h) printf '%s\n\npackages: %s\n' "$USAGE" "${all_packages[*]}"; exit 0 ;;
    *) echo "$USAGE" >&2; exit 2 ;;
    esac
done
shift $((OPTIND - 1))
(($#)) || set -- "${all_packages[@]}"

[[ $side_by_side =~ ^[1-9][0-9]*$ ]] || die "-p needs a positive number, not '$side_by_side'"
[[ $first_step =~ ^(configure|build|check)$ ]] || die "-s needs 'build' or 'check', not '$first_step'"
for name; do
    [[ $name != */* && -f $HERE/recipes/$name.sh ]] ||
        die "unknown package '$name'; choose from: ${all_packages[*]}"
    [[ $first_step == configure || -d $work/build/$name ]] || die "-s needs an earlier run of $name in $work"
done
if $lists_needs; then
    needed_packages "$@"
    exit
fi

export CC=${CC:-cc} CXX=${CXX:-c++} EXTRA_FLAGS=${EXTRA_FLAGS:-} TIMEOUT=${TIMEOUT:-1800} LC_ALL=C
export JOBS=${JOBS:-$((($(nproc) + side_by_side - 1) / side_by_side))}
require_tools "$@"
mkdir -p "$work"/{build,logs,reports} || die "cannot create $work"
work=$(realpath "$work")
mapfile -t packages < <(longest_first "$@")
run_packages "${packages[@]}"
