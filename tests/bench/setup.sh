#!/bin/sh
# Installs the named peers under $LUARAY_DEPS, unless they are there: embree, ospray, cycles,
# mitsuba or luxcore. One that cannot be had is reported, and the benchmarks go on without it.
set -eu

libraries=$LUARAY_DEPS/peers
python=$LUARAY_DEPS/python-peers

as_owner() {
    if mkdir -p "$LUARAY_DEPS" 2>/dev/null && [ -w "$LUARAY_DEPS" ]; then "$@"; else sudo "$@"; fi
}

# from_conda PREFIX FILE PACKAGE...: does nothing if PREFIX has FILE.
from_conda() {
    prefix=$1 proof=$2
    shift 2
    [ ! -e "$prefix/$proof" ] || return 0
    if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
        echo "conda-forge needs micromamba, mamba or conda on PATH"
        return 1
    fi
    echo "installing $* into $prefix"
    as_owner "$conda" create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$@"
}

# from_pypi PACKAGE VERSION. Each release of bpy needs one version of Python, so the peers get their own.
from_pypi() {
    [ ! -d "$python/lib/python3.13/site-packages/$1-$2.dist-info" ] || return 0
    from_conda "$python" bin/python python=3.13 pip libllvm19 || return 1
    echo "installing $1 $2 into $python"
    as_owner "$python/bin/python" -m pip install --quiet --root-user-action=ignore numpy "$1==$2"
}

for peer in "$@"; do
    case $peer in
    embree | ospray) from_conda "$libraries" include/ospray embree=4 ospray=3 ;;
    cycles) from_pypi bpy 5.3.1 ;;
    mitsuba) from_pypi mitsuba 3.9.1 ;;
    luxcore) from_pypi pyluxcore 2.11.2 ;;
    esac || echo "could not install $peer"
done
