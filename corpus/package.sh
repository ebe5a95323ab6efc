#!/usr/bin/env bash
# Takes one package through its recipe and judges the result. run.sh sets up the environment.
#
# usage: package.sh WORKDIR PACKAGE FIRST_STEP
#
# Prints one line, which starts with PASS or FAIL. The rest goes to WORKDIR/logs/PACKAGE.log.
set -u -o pipefail

HERE=$(dirname "$(realpath "$0")")
readonly HERE work=$1 name=$2 first_step=$3
readonly tree=$work/build/$name log=$work/logs/$name.log recipe=$HERE/recipes/$name.sh
readonly TRACKS_VALUES='-fscc-uninitialized|-fsanitize=[a-z,]*memory'
export REPORTS=$work/reports/$name

# shellcheck source=corpus/recipe.sh
source "$HERE/recipe.sh"
# shellcheck source=/dev/null
source "$recipe"

unpack() {
    "$HERE/sources.sh" "$work" "${package:-$name}" "$1"
}

run_step() {
    local step=$1 folder=$2
    # In the background, so that an interrupt reaches the trap straight away.
    # shellcheck disable=SC2016
    env -C "$folder" timeout --verbose -k 10 "$TIMEOUT" bash -e -o pipefail -c \
        'source "$1"; source "$2"; set -x; "$3"' "$name" "$HERE/recipe.sh" "$recipe" "$step" </dev/null &
    wait $!
}

# Adds the step's CPU time to $costs. That omits processes which nobody waits for, as in Redis's tests.
timed_step() {
    local TIMEFORMAT='%0U %0S' status=0 user kernel
    { time run_step "$1" "$tree" 2>&1 || status=$?; } 2>"$log.time"
    read -r user kernel <"$log.time" && rm "$log.time"
    printf -v costs '%s  %s %3ds' "$costs" "$1" $((user + kernel))
    return $status
}

config_headers() {
    (cd "$1" && find . -name '*config.h' -print0 | sort -z | xargs -0r tail -vn+1)
}

configures_like_clang() {
    [[ $system =~ ^(autoconf|automake|libtool|metaconfig)$ ]] || return 0
    unpack "$tree.plain" && CC=${PLAIN_CC:-clang-22} CXX=${PLAIN_CXX:-clang++-22} \
        run_step configure "$tree.plain" || return
    diff "${incidental[@]/#/--ignore-matching-lines=}" \
        <(config_headers "$tree.plain") <(config_headers "$tree") && rm -rf "$tree.plain"
}

run_steps() {
    if [[ $first_step == configure ]]; then
        unpack "$tree" && timed_step configure || return
        [[ ! $reporter ]] || configures_like_clang || return
    fi
    [[ $first_step == check ]] || timed_step build || return
    timed_step check
}

reports_are_as_expected() {
    local pattern
    "$reporter" show "$REPORTS" | tee "$REPORTS.txt"
    grep -q " ${#expected[@]} distinct$" "$REPORTS.txt" || return
    for pattern in "${expected[@]}"; do
        grep -q " x $pattern" "$REPORTS.txt" || { echo "missing report: $pattern"; return 1; }
    done
    # That says if a check was off.
    ! grep '^scc-report: error: ' "$REPORTS.txt" || return
    grep -q ' checked$' "$REPORTS.txt" || { echo "no checked process ran"; return 1; }
}

# The checks that were dropped, by reason, added up over the processes.
give_ups() {
    [[ -e $REPORTS.txt ]] || return 0
    awk '/^  gave up [0-9]+ times?: / { sub(":", "", $5); printf "  %s %d", $5, $3 }' "$REPORTS.txt"
}

# The file lies outside the tree, which a test that changes its user may be unable to reach.
suppress_known_unwritten() {
    [[ $EXTRA_FLAGS =~ $TRACKS_VALUES && ${#unwritten[@]} -gt 0 ]] || return 0
    suppressions=$(mktemp) && chmod a+r "$suppressions" || return
    trap 'rm "$suppressions"' EXIT
    printf 'use-of-uninitialized-value:%s\n' "${unwritten[@]}" >"$suppressions"
    export SCC_OPTIONS=${SCC_OPTIONS:-}:suppressions=$suppressions
}

check_package() {
    local status=0 flags=$EXTRA_FLAGS
    # Anyone may write there, since tests change their user.
    rm -rf "$REPORTS" && mkdir -m 1777 "$REPORTS" || return
    suppress_known_unwritten || return
    # A path that is compiled in also reaches a process whose environment was cleared.
    [[ ! $reporter ]] || flags+=" -fscc-report-folder=$REPORTS"
    [[ ! $reporter || ! $allocators ]] ||
        flags+=" -fscc-allocators=${reporter%/*}/../share/scc-clang/allocators/$allocators"
    CC+=${flags:+ ${flags# }} CXX+=${flags:+ ${flags# }}
    run_steps || status=1
    [[ ! $reporter ]] || reports_are_as_expected || status=1
    return $status
}

reporter=$(dirname "$(command -v "${CC%% *}")")/scc-report
[[ -x $reporter ]] || reporter=''
costs=''
trap 'kill $(jobs -p) 2>/dev/null; exit 130' INT TERM
result=PASS note=''
check_package >"$log" 2>&1 || result=FAIL note="  $log"
printf '%s %-13s %-10s %4ds  CPU:%s%s\n' $result "$name" "$system" $SECONDS "$costs$(give_ups)" "$note"
[[ $result == PASS ]]
