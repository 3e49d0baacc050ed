#!/usr/bin/env bats
# Regions on the kernel's real PMU driver, where instruction counts are exact.
load ../support/common
load ../support/lab
load markers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    arm_compile exact "$PROGRAMS/exact.c" -DLIKWID_PERFMON -llikwid
    arm_compile drive "$PROGRAMS/drive.c" -llikwid
    arm_compile pairs "$PROGRAMS/pairs.c" -llikwid
    chmod a+rwx .
    in_arm_guest <<'GUEST'
record() { name=$1; shift; "$@" >$name.out 2>$name.err; echo $? >$name.status; }
marked="likwid-perfctr -C 0 -m -O -g"
# Equal events would share a counter. These count instructions, and differ in unused bits.
twelve=$(seq 12 | sed 's/.*/r&0008/' | xargs | tr ' ' ,)
for access in 0 1; do
    echo $access >/proc/sys/kernel/perf_user_access
    record first$access $marked CLOCK ./exact
    record threads$access $marked CLOCK ./exact 10 4
    record sealed$access $marked CLOCK env SEALED=1 ./exact 10
    record multiplexed$access $marked $twelve ./exact 100
done
record cost $marked CLOCK ./pairs instructions pair
record fork $marked CLOCK ./drive +a forks=1 [ +b -b -a ] -a
record switch $marked CLOCK -g INST_RETIRED:PMC0 ./drive repeat=3 [ +a -a switch ]
for paranoid in 2 3; do
    echo $paranoid >/proc/sys/kernel/perf_event_paranoid
    record user$paranoid ./drive user=65534 shell="$marked CLOCK ./exact"
done
GUEST
}

# result NAME: sets $output, $stderr and $status as that run left them.
result() {
    cd "$BATS_FILE_TMPDIR" || return
    output=$(cat "$1.out") stderr=$(cat "$1.err") status=$(cat "$1.status")
    printf '%s\n' "$output" "$stderr"
}

# has_loops PASSES: each has the loop's instructions, and at most 250 of the markers'. They take
# that many only in a pass in which the thread lost its CPU.
has_loops() {
    [ "$status $(cells loop "call count")" = "0 $1" ]
    between "$(cells loop INSTRUCTIONS)" $(($1 * 4000000)) $(($1 * 4000250))
}

@test "the first pass has the loop's instructions and few more, with and without user access" {
    for access in 0 1; do
        result first$access
        has_loops 1
        near "$(csv_value CPI 2 <<<"$output")" 1 0.1
        between "$(csv_value "CPU utilisation [%]" 2 <<<"$output")" 90 100
    done
}

@test "threads that take turns on one CPU count only their own instructions" {
    for access in 0 1; do
        result threads$access
        has_loops 40
        near "$(csv_value "CPU time [s]" 2 <<<"$output")" 0.16 5
    done
}

@test "with user access, markers make no system call" {
    result sealed1
    has_loops 10
    result sealed0
    [ "$status" = $((128 + 31)) ]
}

@test "a pair takes at most 300 instructions, and 60 of them inside the region" {
    result cost
    between "$(csv_value pair 2 <<<"$output")" 50 300
    between "$(cells sixteen-byte-tag INSTRUCTIONS)" 20000 $((20000 * 60))
}

@test "multiplexed events are scaled" {
    for access in 0 1; do
        result multiplexed$access
        for n in {1..12}; do near "$(cells loop "r${n}0008")" 4e8 1; done
        near "$(csv_value "r10008 coverage [%]" 3 <<<"$output")" 50 20
    done
}

@test "user-space reads go on in a forked child and after SWITCH" {
    result fork
    [ "$status $(total a "call count")" = "0 2" ]
    between "$(total b INSTRUCTIONS)" 50 500
    result switch
    between "$(cells a INSTRUCTIONS 1)" 100 1000
    between "$(cells a INST_RETIRED 2)" 50 500
}

@test "an ordinary user has the same count at paranoid 2, and at 3 the times and the cure" {
    result user2
    has_loops 1
    result user3
    [ "$(cells loop INSTRUCTIONS)" = - ]
    near "$(csv_value "CPU time [s]" 2 <<<"$output")" 0.004 5
    contains "$stderr" "kernel.perf_event_paranoid=2"
}
