#!/usr/bin/env bash
# Unpacks a Debian source package. Needs neither root nor a change to apt's settings.
#
# usage: sources.sh CACHE PACKAGE DESTINATION
#
# CACHE keeps the downloads and the package lists. DESTINATION is replaced.
set -eu -o pipefail

readonly SOURCES=/etc/apt/sources.list.d/debian.sources

die() {
    echo "sources.sh: $*" >&2
    exit 2
}

private_apt() {
    apt-get -qq -o Dir::Etc::SourceList=/dev/null \
        -o Dir::Etc::SourceParts="$cache/apt/sources" \
        -o Dir::State::Lists="$cache/apt/lists" \
        -o Dir::Cache="$cache/apt/cache" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

update_lists() {
    mkdir -p "$cache"/apt/{sources,lists/partial,cache/archives/partial}
    if [[ -r $SOURCES ]]; then
        sed 's/^Types:.*/Types: deb-src/' "$SOURCES" >"$cache/apt/sources/debian.sources"
    else
        sed -n 's/^deb /deb-src /p' /etc/apt/sources.list >"$cache/apt/sources/debian.list"
    fi
    private_apt update --error-on=any || die "cannot fetch the lists of source packages"
}

download() {
    local release partial=$cache/downloads/.$package
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    update_lists
    rm -rf "$partial" && mkdir -p "$partial"
    (cd "$partial" && private_apt source --download-only --only-source "$package/$release" >/dev/null) ||
        die "cannot download the source of $package"
    mv "$partial" "$cache/downloads/$package"
}

(($# == 3)) || die "usage: sources.sh CACHE PACKAGE DESTINATION"
mkdir -p "$1" "$(dirname "$3")"
cache=$(realpath "$1") package=$2
exec 9>"$cache/lock"
flock 9
[[ -d $cache/downloads/$package ]] || download
flock -u 9
rm -rf "$3"
log=$(dpkg-source --no-copy -x "$cache/downloads/$package"/*.dsc "$3" 2>&1) || die "$log"
