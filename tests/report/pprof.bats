#!/usr/bin/env bats

load ../support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# write_profile FILE [METRIC]: three timers, each first in a different order.
write_profile() {
    mkdir -p "$(dirname "$1")"
    cat >"$1" <<END
3 templated_functions_MULTI_${2:-TIME}
# Name Calls Subrs Excl Incl ProfileCalls
"main [{/a.c} {1,0}]" 1 2000004 1000000 3725000500 0 GROUP="TAU_DEFAULT"
"slow [{/a.c} {5,0}]" 4 0 3662500000 3662500000 0 GROUP="TAU_DEFAULT"
"often" 2000000 0 61500500 61500500 0 GROUP="TAU_USER"
0 aggregates
END
}

# The names in the first table of a listing on stdin.
names() { awk '/^ *[0-9.]+ / { printf "%s ", $7 } /mean/ { exit }'; }

@test "the output equals TAU's pprof's, byte for byte" {
    needs_reference tau/profiles
    local set
    for set in flat mpi cxx-names multi-metric/MULTI__{TIME,CPU_TIME,LOGICAL_CLOCK}; do
        (cd "$REFERENCE/$set" && pprof) | cmp - "$REFERENCE/$set/expected.txt"
        (cd "$REFERENCE/$set" && pprof -a) | cmp - "$REFERENCE/$set/expected-a.txt"
    done
    (cd "$REFERENCE/multi-metric" && pprof) | cmp - "$REFERENCE/multi-metric/expected.txt"
}

@test "long times have minutes and hours, or plain milliseconds with -p" {
    write_profile profile.0.0.0
    run -0 pprof
    contains "$output" "100.0        1,000  1:02:05.000           1       2E+06 3725000500 main "
    contains "$output" "  1.7     1:01.500     1:01.500       2E+06           0         31 often"
    run -0 pprof -p
    contains "$output" "  1.7        61500        61500 "
}

@test "a user event has its count, extremes, mean and standard deviation" {
    write_profile profile.0.0.0
    # The values are 1, 1, 7 and 7.
    printf '%s\n' '1 userevents' '# eventname numevents max min mean sumsqr' '"Size" 4 7 1 4 100' \
        >>profile.0.0.0
    [ "$(pprof | grep -m1 ' Size$' | xargs)" = "4 7 1 4 3 Size" ]
}

@test "each flag sorts by its column" {
    write_profile profile.0.0.0
    [ "$(pprof -t | names)" = "main slow often " ]
    [ "$(pprof -m | names)" = "slow often main " ]
    [ "$(pprof -c | names)" = "often slow main " ]
    [ "$(pprof -b | names)" = "main often slow " ]
    [ "$(pprof -e | names)" = "slow main often " ]
    [ "$(pprof -i -r | names)" = "often slow main " ]
    [ "$(pprof -n 1 | names)" = "main -others- " ]
    [ "$(pprof -l | tail -n +2 | xargs)" = "main often slow" ]
}

@test "-others- has the exclusive values of the rows left out, and none twice" {
    cat >profile.0.0.0 <<'END'
9 templated_functions_MULTI_TIME
# Name Calls Subrs Excl Incl ProfileCalls
"main" 1 1 10000 100000 0 GROUP="TAU_DEFAULT"
"outer" 1 4 10000 90000 0 GROUP="TAU_DEFAULT"
"inner" 4 0 80000 80000 0 GROUP="TAU_DEFAULT"
"main => outer" 1 4 10000 90000 0 GROUP="TAU_CALLPATH|TAU_DEFAULT"
"outer => inner" 4 0 80000 80000 0 GROUP="TAU_CALLPATH|TAU_DEFAULT"
"inner [ <n> = <8> ]  " 3 0 70000 70000 0 GROUP="TAU_PARAM | TAU_DEFAULT"
"[CONTEXT] inner" 7 0 0 70000 0 GROUP="TAU_SAMPLE_CONTEXT"
"[SAMPLE] inner" 5 0 50000 50000 0 GROUP="TAU_SAMPLE"
"[SAMPLE] sqrt" 2 0 20000 20000 0 GROUP="TAU_SAMPLE"
0 aggregates
END
    others() { pprof -n "$1" | grep -- -others- | xargs; }
    equal "$(others 1)" "90.0 90 90 5 4 18000 -others-"
    equal "$(others 8)" "20.0 20 20 2 0 10000 -others-"
    # No timer lies around the others.
    sed -i '3,5s/ [0-9]* [0-9]* 0 GROUP/ 95000 95000 0 GROUP/' profile.0.0.0
    equal "$(others 1)" "66.7 190 190 2 5 95000 -others-"
}

@test "gaps in the numbering are no end, and nodes can be chosen" {
    write_profile run/profile.1.0.2
    write_profile run/profile.10.0.0
    PROFILEDIR=run run -0 pprof
    [ "${lines[0]}" = "Reading Profile files in run/profile.*" ]
    [ "$(grep ^NODE <<<"$output" | xargs)" = "NODE 1;CONTEXT 0;THREAD 2: NODE 10;CONTEXT 0;THREAD 0:" ]
    contains "$output" "           8           0  915625000 slow"
    run -0 pprof -f run/profile 10
    lacks "$output" "NODE 1;"
    run -1 pprof run 3
    contains "$output" "no profile of the nodes"
}

@test "every metric's folder is found, with TIME first" {
    write_profile MULTI__PAPI_TOT_INS/profile.0.0.0 PAPI_TOT_INS
    write_profile MULTI__TIME/profile.0.0.0
    run -0 pprof
    [ "${lines[0]}" = "Reading Profile files in MULTI__TIME/profile.*" ]
    contains "$output" " 98.3   3.662E+09   3.662E+09           4           0  915625000 slow"
}

@test "a file saved on Windows reads the same" {
    write_profile profile.0.0.0
    pprof >clean
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' profile.0.0.0
    pprof | cmp - clean
}

@test "damage is named by file and line, and fails" {
    write_profile profile.0.0.0
    sed '4s/ 4 0 / 4 x /' profile.0.0.0 >profile.1.0.0
    run -1 pprof -s
    contains "$output" "pprof: profile.1.0.0:4: expected timer 2 of 3"
    head -n 4 profile.0.0.0 >profile.1.0.0
    run -1 pprof -s
    contains "$output" "profile.1.0.0:4: the file ends after 2 of 3 timers"
    rm profile.*
    run -1 pprof
    contains "$output" "no profile files match profile.*"
}

@test "calls that were not timed show no time" {
    write_profile profile.0.0.0
    sed -i '5s/.*/"often [UNTIMED]" 9 0 0 0 0 GROUP="TAU_UNTIMED"/' profile.0.0.0
    run -0 pprof
    contains "$output" "    -            -            -           9           0          - often [UNTIMED]"
}

@test "the dump has two lines for each timer and order, with exact calls" {
    write_profile profile.0.0.0
    run -0 pprof -d
    [ "${lines[0]} ${lines[1]}" = "default.dep 3 templated_functions_MULTI_TIME" ]
    [ "${#lines[@]}" -eq $((3 + 3 * 2 * 3 * 2)) ]
    contains "$output" 't 2 "often" excl 61500500 1.65 GROUP="TAU_USER"'
    contains "$output" "     2000004 "
}
