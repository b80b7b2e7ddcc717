#!/bin/sh
# Packs an installed, statically linked tama as an archive and a .deb, in OUT.
#
#     pack.sh VERSION PREFIX LIBRARIES OUT
set -eu
umask 022

version=$1 prefix=$2 libraries=$3 out=$4
name=tama-$version-linux-$(uname -m)
work=$out/work
rm -rf "$work" && mkdir -p "$work/deb/DEBIAN"

# The programs hold these libraries, so their licences go with them.
licences=$prefix/share/doc/tama/licences
mkdir -p "$licences"
cp "$libraries"/licences/* "$licences"
for package in libc6-dev libpcre2-dev libyaml-dev libarchive-dev zlib1g-dev libssl-dev libgit2-dev \
    libhttp-parser-dev libmbedtls-dev libssh2-1-dev nettle-dev libacl1-dev liblzma-dev libzstd-dev liblz4-dev libbz2-dev; do
    # A minimal image keeps these, whatever other documents it drops.
    cp "/usr/share/doc/$package/copyright" "$licences/${package%-dev}"
done
strip "$prefix/bin/tama" "$prefix"/libexec/tama/*

cp -R "$prefix" "$work/$name"
tar -czf "$out/$name.tar.gz" --owner=0 --group=0 --sort=name -C "$work" "$name"

architecture=$(dpkg --print-architecture)
usr=$work/deb/usr
cp -R "$prefix" "$usr"
mv "$usr/share/zsh/site-functions" "$usr/share/zsh/vendor-completions"
mv "$usr/share/doc/tama/LICENSE" "$usr/share/doc/tama/copyright"
gzip -9n "$usr"/share/man/*/*
cat >"$work/deb/DEBIAN/control" <<CONTROL
Package: tama
Version: $version
Architecture: $architecture
Maintainer: The tama authors
Installed-Size: $(du -sk "$usr" | cut -f1)
Recommends: git, ca-certificates
Section: devel
Priority: optional
Description: guard for coding agents' sign-ins, dependencies and keychain
 tama keeps coding agents, and the code they write, from copying a credential
 store, changing source that someone else owns, and raising a sign-in prompt.
CONTROL
dpkg-deb --root-owner-group --build "$work/deb" "$out/tama_${version}_$architecture.deb" >/dev/null
rm -rf "$work"
ls "$out/$name.tar.gz" "$out/tama_${version}_$architecture.deb"
