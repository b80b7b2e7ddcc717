#!/bin/sh
# Prints the path of a tama that was made from this checkout's sources, for the pre-commit hook,
# the Action and the GitLab job. It takes the one in CACHE; or else a release of these very
# sources; or else it builds one. Either of the last two says so, and is kept in CACHE.
#
#     get-tama.sh [--install-libraries] CACHE
#     get-tama.sh --version | --digest
#
# Releases are sought at TAMA_RELEASES/vVERSION/, which for a checkout of a GitHub repository is by
# default that repository's releases/download.
set -eu

top=$(cd "$(dirname "$0")/../.." && pwd)
version=$(sed -n 's/^VERSION = //p' "$top/Makefile")

checksum() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

digest() {
    (cd "$top" && find Makefile stores.json scanner hooks prompts -type f | LC_ALL=C sort | xargs cat) | checksum
}

releases() {
    origin=${TAMA_RELEASES-$(git config --file "$top/.git/config" remote.origin.url 2>/dev/null |
        sed -n 's|^git@github.com:|https://github.com/|; s|/*$||; s|\.git$||; s|^https://github.com/.*|&/releases/download|p')}
    [ -n "$origin" ] && echo "$origin/v$version"
}

download() {
    curl --fail --silent --location --connect-timeout 10 --max-time 120 --output "$work/$1" "$from/$1"
}

take_release() {
    name=tama-$version-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)
    from=$(releases) && download SOURCES && [ "$(cat "$work/SOURCES")" = "$sources" ] &&
        download SHA256SUMS && download "$name.tar.gz" || return 1
    if ! grep -qxF "$(checksum <"$work/$name.tar.gz")  $name.tar.gz" "$work/SHA256SUMS"; then
        echo "tama: $name.tar.gz does not match its checksum, and is not used." >&2
        return 1
    fi
    tar -xzf "$work/$name.tar.gz" -C "$work" && mv "$work/$name" "$work/tama" &&
        echo "tama: using the release $name." >&2
}

build() {
    echo "tama: no release fits, so it is built once, in about a minute, and kept in $cache." >&2
    sh "$top/.ci/needs" "$libraries" build
    make -s -C "$top" -j"$(getconf _NPROCESSORS_ONLN)" BUILD="build/for-$$" \
        DESTDIR="$work" PREFIX=/tama install >/dev/null
    rm -rf "$top/build/for-$$"
}

libraries=check
case ${1-} in
--version) echo "$version" && exit ;;
--digest) digest && exit ;;
--install-libraries) libraries=install && shift ;;
esac

mkdir -p "${1:?usage: get-tama.sh [--install-libraries] CACHE}"
cache=$(cd "$1" && pwd)
echo '*' >"$cache/.gitignore"
sources=$(digest)
tama=$cache/$sources/bin/tama

if [ ! -x "$tama" ]; then
    work=$(mktemp -d "$cache/partial.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    take_release || build
    [ -x "$tama" ] || mv "$work/tama" "$cache/$sources"
fi
# A build that a cache brought to a fresh machine still needs its libraries there.
"$tama" scan --help >/dev/null 2>&1 || sh "$top/.ci/needs" "$libraries" build
echo "$tama"
