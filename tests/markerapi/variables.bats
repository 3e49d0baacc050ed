#!/usr/bin/env bats
# With the LIKWID_* variables alone, one result file has all programs of one run.
# shellcheck disable=SC2016
load ../support/common
load markers

setup_file() { build_drive && build_hardship; }

setup() {
    mkdir "$BATS_TEST_TMPDIR/work" && cd "$BATS_TEST_TMPDIR/work" || return
    export LIKWID_EVENTS=TIME LIKWID_THREADS=0 LIKWID_FILEPATH=result
    export LD_LIBRARY_PATH
    LD_LIBRARY_PATH=$(dirname "$(command -v likwid-perfctr)")/../lib
}

# filed: "TAG-GROUP=CALLS" for each region of the result file, sorted.
filed() {
    awk 'NR == 1 { regions = $2; next }
        NR <= regions + 1 { sub(/^[0-9]+:/, ""); name[NR - 2] = $0; next }
        { calls[name[$1]] += $4 }
        END { for (tag in calls) print tag "=" calls[tag] }' result | sort | xargs
}

has_filed() { [ -e result ] && [ "$(filed)" = "$1" ]; }

@test "a program and those that it starts are all kept, however they end" {
    "$DRIVE" +parent -parent close shell='"$DRIVE" +child -child +parent -parent' \
        shell='"$DRIVE" +cut -cut _exit=0' +late -late
    has_filed "child-0=1 cut-0=1 late-0=1 parent-0=2"
    [ "$(ls)" = result ]
}

@test "children that end before their parent's first marker are of its run" {
    "$DRIVE" +old -old
    "$DRIVE" forks=1 [ +a -a ] forks=1 [ +b -b ] +parent -parent
    has_filed "a-0=1 b-0=1 parent-0=1"
    "$DRIVE" forks=1 [ +a -a ] shell='"$DRIVE" +c -c; "$DRIVE" +d -d' +parent -parent
    has_filed "a-0=1 c-0=1 d-0=1 parent-0=1"
    for rank in 0 1; do PMI_RANK=$rank PMI_SIZE=2 "$DRIVE" forks=1 [ +a -a ] +b -b; done
    has_filed "a-0=2 b-0=2"
    bash -c '"$DRIVE" +a -a; exec "$DRIVE" +b -b'
    has_filed b-0=1
}

@test "a script that outlives the program which started it begins runs of its own" {
    echo 'until [ -e go ]; do sleep 0.05; done; "$DRIVE" +a -a; "$DRIVE" +b -b; touch over' >script
    "$DRIVE" shell='sh script &' +parent -parent
    touch go
    eventually test -e over
    has_filed b-0=1
}

@test "what was measured before exec is kept" {
    "$DRIVE" +a -a exec +b -b close exec +a -a
    has_filed "a-0=2 b-0=1"
    [ "$(ls)" = result ]
}

@test "a program with other events has groups of its own" {
    needs_perf_event
    "$DRIVE" +a -a close shell="LIKWID_EVENTS=$FAULT_EVENT \"\$DRIVE\" +a -a"
    has_filed "a-0=1 a-1=1"
}

@test "programs that run at the same time are all kept, and the next run stands alone" {
    for i in {1..16}; do
        "$DRIVE" +a -a shell="touch up.$i"'; until [ -e up.all ]; do sleep 0.1; done' &
    done
    for i in {1..16}; do eventually test -e "up.$i"; done
    touch up.all
    wait
    has_filed a-0=16
    "$DRIVE" +b -b
    has_filed b-0=1
}

@test "ranks are kept even if they do not overlap, and a job with fewer stands alone" {
    for rank in 2 0 1; do PMI_RANK=$rank PMI_SIZE=3 "$DRIVE" +a -a; done
    has_filed a-0=3
    for rank in 0 1; do PMI_RANK=$rank PMI_SIZE=2 "$DRIVE" +b -b; done
    has_filed b-0=2
}

@test "a killed run's records outlast later runs, and are not added to them" {
    run -137 "$DRIVE" repeat=3 [ +killed -killed ] signal=9
    for _ in 1 2 3; do "$DRIVE" +a -a; done
    has_filed a-0=1
    run -0 --separate-stderr likwid-perfctr --recover result.records -O
    [ "$(cells killed "call count")" = 3 ]
}

@test "a daemon delivers its own regions and its parent's" {
    mkfifo go
    "$HARDSHIP" daemon
    echo >go
    eventually has_filed "d-0=1 r-0=1"
    eventually test ! -e result.records
}

@test "a child that outlives the program adds its regions" {
    "$DRIVE" +a -a behind=forks [ +b -b shell='until [ -e go ]; do sleep 0.1; done' +b -b exit=0 ] 3>&-
    touch go
    eventually has_filed "a-0=1 b-0=2"
}

@test "a program that cleans its folder loses nothing" {
    "$DRIVE" +a -a shell='rm -r ./* .corescope' +a -a forks=1 [ +b -b ]
    has_filed "a-0=2 b-0=1"
}

@test "a file that the program removes after CLOSE does not come back" {
    "$DRIVE" +a -a close shell='rm result'
    [ -z "$(ls)" ]
}

@test "a small stack, _Fork and a limit on file size do the program no harm" {
    "$HARDSHIP" stack
    has_filed r-0=1
    "$HARDSHIP" _Fork
    has_filed "child-0=1 r-0=1"
    run -0 prlimit --fsize=100 "$DRIVE" +a -a
    contains "$output" "File too large"
}

@test "a thread that a jump has left inside a marker is named" {
    run -0 "$HARDSHIP" jump
    contains "$output" "thread 0, so its next 2 calls were ignored"
    has_filed r-0=1
}
