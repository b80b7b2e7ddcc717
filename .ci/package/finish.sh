#!/bin/sh
# Completes a release, in the FOLDER that holds its source archive and its packages: adds the
# Homebrew formula, the digest of the sources, and the checksums. REPOSITORY is its web address.
#
#     finish.sh FOLDER REPOSITORY
set -eu

top=$(cd "$(dirname "$0")/../.." && pwd)
version=$(sh "$top/hooks/git/get-tama.sh" --version)
cd "$1"
rm -f SHA256SUMS

source=tama-$version.tar.gz
checksum=$(sha256sum "$source")
sed -e "s|@HOMEPAGE@|$2|" -e "s|@URL@|$2/releases/download/v$version/$source|" -e "s|@SHA256@|${checksum%% *}|" \
    "$top/.ci/package/tama.rb.in" >tama.rb
sh "$top/hooks/git/get-tama.sh" --digest >SOURCES
sha256sum -- tama* SOURCES >SHA256SUMS
