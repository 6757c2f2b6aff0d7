#!/bin/sh
# Installs what is missing on Debian or Ubuntu, for each group named:
#   build   compiler, Lua, stb, the optional libraries and ffmpeg
#   test    what `make test` runs and compares against
#   lint    what `make lint` runs
#   clang   clang, the sanitizers' runtimes and libFuzzer
#   aarch64 the compiler, the emulator and libraries
#   windows MinGW-w64, Wine, and the sources of Lua and cmocka
#   macos   zig, as a cross compiler
#   lua5.5  that interpreter and its headers
#   bench   what `make bench` needs by itself
# What does not come through apt goes under $LUARAY_DEPS.
set -eu

deps=${LUARAY_DEPS:-/usr/local/lib/luaray}
lists_are_fresh=

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Runs a command that writes under $deps.
as_owner() {
    if mkdir -p "$deps" 2>/dev/null && [ -w "$deps" ]; then "$@"; else as_root "$@"; fi
}

refresh_lists() {
    [ -n "$lists_are_fresh" ] || as_root apt-get update -qq
    lists_are_fresh=yes
}

from_apt() {
    missing=
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "installing$missing"
    refresh_lists
    # shellcheck disable=SC2086
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
}

# from_conda FOLDER FILE PACKAGE...: installs into $deps/FOLDER, unless FILE is there already.
from_conda() {
    prefix=$deps/$1 proof=$2
    shift 2
    [ ! -e "$prefix/$proof" ] || return 0
    if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
        echo "skipped $*: conda-forge needs micromamba, mamba or conda on PATH"
        return 0
    fi
    echo "installing $* into $prefix"
    as_owner "$conda" create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$@" ||
        echo "skipped $*: $conda could not install it"
}

# unpack_lua_tool PACKAGE PROGRAM. Debian's luacheck and LuaRocks depend on Lua 5.1, which would
# take over the name `lua`. Both run on 5.4, so they are unpacked privately, not installed.
unpack_lua_tool() {
    [ ! -x "$deps/bin/$2" ] || return 0
    echo "unpacking $1 into $deps"
    refresh_lists
    scratch=$(mktemp -d)
    chmod a+rx "$scratch"
    (cd "$scratch" && apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$1")
    as_owner mkdir -p "$deps/bin" "$deps/$1"
    as_owner dpkg-deb --extract "$scratch"/*.deb "$deps/$1"
    cat >"$scratch/$2" <<WRAPPER
#!/bin/sh
root='$deps/$1'
export LUAROCKS_SYSCONFDIR="\$root/etc/luarocks"
export LUA_PATH="\$root/usr/share/lua/5.1/?.lua;\$root/usr/share/lua/5.1/?/init.lua;;"
exec lua5.4 "\$root/usr/bin/$2" "\$@"
WRAPPER
    as_owner install -m 755 "$scratch/$2" "$deps/bin"
    rm -r "$scratch"
}

# Unpacks arm64 libraries with package lists of their own, so that the system gains no architecture.
unpack_arm64() {
    [ ! -d "$deps/arm64" ] || return 0
    echo "unpacking $* for arm64 into $deps"
    scratch=$(mktemp -d)
    mkdir -p "$scratch/lists/partial"
    for action in update "download $*"; do
        # shellcheck disable=SC2086
        (cd "$scratch" && apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 \
            -o Dir::State::Lists="$scratch/lists" -o Dir::State::Status=/dev/null \
            -o Dir::Cache="$scratch" -o APT::Sandbox::User="$(id -un)" $action)
    done
    for package in "$scratch"/*.deb; do
        as_owner dpkg-deb --extract "$package" "$deps/arm64"
    done
    rm -r "$scratch"
}

# unpack_source PACKAGE: the upstream part of Debian's source package, into $deps/sources/PACKAGE.
# The lists are private, since the system's may name no sources.
unpack_source() {
    [ ! -d "$deps/sources/$1" ] || return 0
    echo "unpacking the source of $1 into $deps"
    refresh_lists
    scratch=$(mktemp -d)
    mkdir -p "$scratch/lists/partial" "$scratch/unpacked"
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Created-By: Packages' "Origin: $(sed -n 's/^NAME="\([A-Za-z]*\).*/\1/p' /etc/os-release)" |
        sort -u >"$scratch/sources.list"
    for action in update "source --download-only $1"; do
        # shellcheck disable=SC2086
        (cd "$scratch" && apt-get -qq -o Dir::Etc::SourceList="$scratch/sources.list" \
            -o Dir::Etc::SourceParts=/dev/null -o Dir::State::Lists="$scratch/lists" \
            -o Dir::Cache="$scratch" -o APT::Sandbox::User="$(id -un)" $action)
    done
    tar -xf "$scratch"/*.orig.tar.?z -C "$scratch/unpacked" --strip-components=1
    as_owner mkdir -p "$deps/sources"
    as_owner cp -r "$scratch/unpacked" "$deps/sources/$1"
    rm -r "$scratch"
}

if ! command -v apt-get >/dev/null; then
    echo "make setup needs Debian or Ubuntu; docs/install.md lists what to install elsewhere" >&2
    exit 1
fi

# First and alone, so that packages that accept any Lua find this one and pull in no other.
from_apt lua5.4

for group in "$@"; do
    case $group in
    build)
        from_apt gcc g++ libc6-dev pkg-config liblua5.4-dev libstb-dev zlib1g-dev \
            libopenexr-dev libtinygltf-dev nlohmann-json3-dev libdraco-dev libmeshoptimizer-dev \
            libwebp-dev libassimp-dev libsdl2-dev ffmpeg
        from_conda oidn include/OpenImageDenoise 'openimagedenoise>=2,<3'
        ;;
    test)
        from_apt libcmocka-dev lua-busted lua-filesystem lua-dkjson lua-system parallel \
            openimageio-tools imagemagick python3-numpy assimp-testmodels glmark2-data locales \
            ccache git zip unzip xvfb xauth xdotool
        unpack_lua_tool luarocks luarocks
        ;;
    lint)
        from_apt clang-format clang-tidy lua-argparse lua-filesystem shellcheck pyflakes3 \
            mingw-w64-x86-64-dev
        unpack_lua_tool lua-check luacheck
        from_conda lint bin/lua-language-server lua-language-server=3.17
        ;;
    clang) from_apt clang libclang-rt-dev ;;
    aarch64)
        from_apt qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
        unpack_arm64 libcmocka0 libcmocka-dev liblua5.4-0 liblua5.4-dev
        ;;
    windows)
        from_apt clang lld gcc-mingw-w64-x86-64-posix wine wine64
        unpack_source lua5.4
        unpack_source cmocka
        ;;
    macos)
        from_apt llvm
        from_conda zig bin/zig zig=0.13
        unpack_source lua5.4
        ;;
    lua5.5) from_conda lua5.5 bin/lua lua=5.5 ;;
    bench) from_apt lua-system lua-filesystem glmark2-data povray ;;
    *)
        echo "setup.sh: unknown group '$group'" >&2
        exit 2
        ;;
    esac
done
