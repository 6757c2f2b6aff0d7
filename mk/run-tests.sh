#!/bin/sh
# Runs cmocka programs and busted specs, each in a process of its own so that a crash is counted
# and hides nothing, and ends with the line "N passed, N failed".
set -u

# Tests that call make must not inherit this one's variables and job slots.
unset MAKEFLAGS MFLAGS MAKELEVEL

run_one() {
    case $1 in
    *.lua) timeout 1200 ${SPEC_RUNNER:-lua5.4 $(command -v busted) --output=TAP} "$1" ;;
    *) CMOCKA_MESSAGE_OUTPUT=TAP timeout 1200 ${EMULATOR:-} "$1" ;;
    esac
}

# mawk reads its input in large blocks unless told otherwise, which would hold the results back.
count() {
    if command -v mawk >/dev/null; then mawk -W interactive "$@"; else awk "$@"; fi
}

for test in "$@"; do
    run_one "$test" </dev/null 2>&1
    printf '\nend of test file: %s %s\n' "$?" "$test"
done | count -f mk/count-tests.awk
