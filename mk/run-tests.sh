#!/bin/sh
# Runs cmocka programs and busted specs, each in a process of its own so that a crash is counted
# and hides nothing, and ends with the line "N passed, N failed". TEST_JOBS of them run at once.
set -u

# Tests that call make must not inherit this one's variables and job slots.
unset MAKEFLAGS MFLAGS MAKELEVEL

run_one() {
    case $1 in
    *.lua) timeout 1200 ${SPEC_RUNNER:-lua5.4 $(command -v busted) --output=TAP} "$1" ;;
    *) CMOCKA_MESSAGE_OUTPUT=TAP timeout 1200 ${EMULATOR:-} "$1" ;;
    esac
}

# xargs calls this script again for each test. The report goes to a file, since a pipe would stay
# open in any server that the test starts, and the lock keeps reports from mixing.
if [ "${1:-}" = --one ]; then
    started=$(date +%s) report=$(mktemp)
    run_one "$2" </dev/null >"$report" 2>&1
    printf '\nend of test file: %s %s %s\n' "$?" "$2" $(($(date +%s) - started)) >>"$report"
    flock "$0" cat "$report"
    rm "$report"
    exit
fi

# mawk reads its input in large blocks unless told otherwise, which would hold the results back.
count() {
    if command -v mawk >/dev/null; then mawk -W interactive "$@"; else awk "$@"; fi
}

printf '%s\n' "$@" | xargs -r -n 1 -P "${TEST_JOBS:-$(nproc)}" "$0" --one | count -f mk/count-tests.awk
