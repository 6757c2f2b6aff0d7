# Reads the TAP that run-tests.sh gathers. Shows everything but passes, and counts.

{ sub(/\r$/, "") }
/^(not )?ok .*# SKIP/ { skipped++; sub(/^.*# SKIP */, ""); if (!said[$0]++) print "  skipped: " $0; next }
/^ok / { passed++; next }
/^not ok / { failed++ }
/^[0-9]+\.\.[0-9]+$/ { planned = 1; next }
/^# (not )?ok - / || /^$/ { next }

/^end of test file: / {
    if (!failed && ($5 != 0 || !planned)) {
        print "not ok - " $6 " broke off with status " $5
        failed++
    }
    printf "%-6s %s (%d of %d, %d s)\n", failed ? "FAILED" : "ok", $6, passed,
        passed + failed + skipped, $7
    all_passed += passed; all_failed += failed; all_skipped += skipped
    passed = failed = skipped = planned = 0
    fflush()
    next
}

{ print }

END {
    if (all_skipped)
        print all_skipped " skipped"
    printf "%d passed, %d failed\n", all_passed, all_failed
    exit all_failed || !all_passed
}
