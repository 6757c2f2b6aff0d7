#!/bin/sh
# Runs cmocka programs and busted specs, each in a process of its own so that a crash is counted
# and hides nothing, and ends with the line "N passed, N failed".
set -u

# Tests that call make must not inherit this one's variables and job slots.
unset MAKEFLAGS MFLAGS MAKELEVEL

run_one() {
    case $1 in
    *.lua) timeout 1200 lua5.4 "$(command -v busted)" --output=TAP "$1" ;;
    *) CMOCKA_MESSAGE_OUTPUT=TAP timeout 1200 ${EMULATOR:-} "$1" ;;
    esac
}

for test in "$@"; do
    run_one "$test" </dev/null 2>&1
    printf '\nend of test file: %s %s\n' "$?" "$test"
done | awk $(awk -W version 2>&1 | grep -q mawk && echo -W interactive) -f mk/count-tests.awk
