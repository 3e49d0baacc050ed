#!/usr/bin/env bats
# Markers that are set up and closed several times in one process.
load ../support/common
load ../perfctr/machine

setup_file() { compile "$BATS_FILE_TMPDIR/again" "$BATS_TEST_DIRNAME/again.c" -llikwid -lm; }

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    AGAIN=$BATS_FILE_TMPDIR/again
    printf '%s\n' 'SHORT Faults' EVENTSET 'SW0 PAGE_FAULTS' '' METRICS 'Twice 2*SW0' >FAULTS.txt
}

@test "each round has its own groups and counts, in all threads" {
    run -0 "$AGAIN" afresh
    lacks "$output" "go on with"
    equal "$(head -1 result.txt)" "3 1 1"
    equal "$(ls)" $'FAULTS.txt\nother.txt\nresult.txt'
}

@test "totals that nobody has read go on" {
    run -0 "$AGAIN" unread
}

@test "under the tool, the totals go on after a reading too" {
    run -0 likwid-perfctr -g ./FAULTS.txt -m -O "$AGAIN" launched
    contains "$output" "call count,6,"
}

@test "a round that cannot begin has no counts, and the next one has its own" {
    run -0 "$AGAIN" refused
    contains "$output" "markers are off"
    contains "$output" "result.txt has no counts of it"
}

@test "a forked child begins a round of its own" {
    run -0 "$AGAIN" forked
}

@test "a socket's counters are opened for each round, and closed after it" {
    needs_fake_machine
    fake_power 0
    run -0 with_fake_machine "$AGAIN" socket
}

@test "a thread may be in its markers while a round ends" {
    run -0 "$AGAIN" busy
    lacks "$output" damaged
}
