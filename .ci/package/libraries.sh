#!/bin/sh
# Builds, under FOLDER, the static libraries that the packages need and Debian does not ship: cJSON
# has no static build there, and libcurl's needs Kerberos and LDAP, which have none. Both come
# from the distribution's own sources, with its patches, and with only what tama uses.
#
#     libraries.sh FOLDER
set -eu

mkdir -p "$1/apt/lists/partial" "$1/apt/none"
prefix=$(cd "$1" && pwd)
cd "$prefix"

# The system's own lists are left alone.
apt() {
    apt-get -qq -o "Dir::Etc::SourceList=$prefix/apt/sources.list" -o "Dir::Etc::SourceParts=$prefix/apt/none" \
        -o "Dir::State::Lists=$prefix/apt/lists" -o "Dir::Cache=$prefix/apt" -o APT::Sandbox::User=root "$@"
}

# NAME, then its options for cmake.
build() {
    name=$1
    shift
    echo "build $name"
    rm -rf "$name" && mkdir "$name"
    (
        cd "$name" && apt source "$name" &&
            cmake -S "$name"-*/ -B out -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
                -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
                -DCMAKE_C_FLAGS_RELEASE='-O2 -DNDEBUG -fstack-protector-strong -ffunction-sections' "$@" &&
            cmake --build out --parallel "$(getconf _NPROCESSORS_ONLN)" && cmake --install out &&
            cp "$name"-*/debian/copyright "$prefix/licences/$name"
    ) >"$name.log" 2>&1 || { tail -n 30 "$name.log" >&2 && exit 1; }
    rm -rf "$name"
}

for origin in Debian Ubuntu; do
    # shellcheck disable=SC2016 # these are apt's own fields
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' "Origin: $origin" 'Created-By: Packages'
done | sort -u >apt/sources.list
[ -s apt/sources.list ] || { echo 'Packages are built on Debian or Ubuntu, after apt-get update.' >&2 && exit 1; }
apt update
mkdir -p licences

build cjson -DENABLE_CJSON_TEST=OFF -DENABLE_CUSTOM_COMPILER_FLAGS=OFF
build curl -DBUILD_CURL_EXE=OFF -DBUILD_TESTING=OFF -DHTTP_ONLY=ON -DCURL_USE_OPENSSL=ON -DOPENSSL_USE_STATIC_LIBS=ON \
    -DCURL_USE_LIBSSH2=OFF -DCURL_USE_LIBPSL=OFF -DUSE_LIBIDN2=OFF -DCURL_ZLIB=OFF -DCURL_BROTLI=OFF -DCURL_ZSTD=OFF \
    -DCURL_CA_BUNDLE=/etc/ssl/certs/ca-certificates.crt -DCURL_CA_PATH=none
# cmake lists the compiler's shared runtime among what libcurl needs.
sed -i 's/ -lgcc_s//g' lib/pkgconfig/libcurl.pc
