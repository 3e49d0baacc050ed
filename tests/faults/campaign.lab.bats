# The first seeds of ./dev faults.
load ../support/common

campaign() { python3 -B "$BATS_TEST_DIRNAME/campaign.py" "$@"; }

@test "in 300 trials nothing is lost or mixed, and no program is harmed" {
    run -0 campaign --trials 300
    contains "$output" "300 trials, 0 failed"
}

@test "the campaign notices a reader that loses, invents or passes a failed run" {
    cd "$BATS_TEST_TMPDIR"
    mkdir bin
    # fails_with MESSAGE SCRIPT: the script runs after each likwid-report, with its arguments.
    fails_with() {
        printf '#!/bin/sh\n"%s" "$@"\n%s\n' "$INSTALLED/bin/likwid-report" "$2" >bin/likwid-report
        chmod +x bin/likwid-report
        PATH=$PWD/bin:$PATH run -1 campaign --mode markers --trials 12
        contains "$output" "$1"
    }
    # shellcheck disable=SC2016
    {
        fails_with "and nothing was said" '[ "$2" != -o ] || sed -i /main_0/d "$3"'
        fails_with "calls of main_0" '[ "$2" != -o ] || sed -i "s/,Calls,/&1/" "$3"'
        fails_with "the gate passes" true
    }
}
