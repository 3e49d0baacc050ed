#!/usr/bin/env bats
# likwid-perfctr on the Arm guest's real PMU driver, where instruction counts are exact.
load ../support/common
load ../support/lab

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    arm_compile work "$BATS_TEST_DIRNAME/programs/work.c" -static
    in_arm_guest <<'END'
# keep NAME COMMAND...
keep() { name=$1; shift; "$@" >"$name.out" 2>"$name.err"; echo $? >"$name.status"; }
# Equal events would share a counter. These count instructions, and differ in unused bits.
distinct() { seq "$1" "$2" | sed 's/.*/r&0008/' | xargs | tr ' ' ,; }
loop="./work loop 100000000"

# Static and in memory: reading the shared folder takes as long as the host likes, within the run.
shared=$PWD
cp -a prefix work /tmp
chmod -R a+rX /tmp/prefix /tmp/work
cd /tmp
PATH=/tmp/prefix/bin:$PATH LD_LIBRARY_PATH=

keep peer perf stat -x, -e instructions:u $loop
keep whole likwid-perfctr -C 0 -g CLOCK -O $loop
keep twelve likwid-perfctr -g "$(distinct 1 12)" -O $loop
keep groups likwid-perfctr -g "$(distinct 1 4)" -g "$(distinct 5 8)" -g "$(distinct 9 12)" -O $loop
keep equal likwid-perfctr -g "$(distinct 1 6)" -g "$(distinct 1 6),$(distinct 1 6)" -O $loop
keep starved likwid-perfctr -g "$(distinct 1 40)" -O ./work loop 1
keep watchdog perf stat -a -o /dev/null -e r8:D,r8:D \
    likwid-perfctr -g "$(distinct 1 6)" -O $loop
keep timeline likwid-perfctr -g instructions -t 10ms -o timeline.csv $loop
keep doctor likwid-perfctr --doctor

echo user:x:1000:1000::/tmp:/bin/sh >>/etc/passwd
as_user() { su user -c "cd /tmp; prefix/bin/likwid-perfctr $*"; }
for level in 4 3 2 1 0; do
    echo $level >/proc/sys/kernel/perf_event_paranoid
    keep "clock$level" as_user -g CLOCK -O ./work loop 10000000
    keep "kernel$level" as_user -g INST_RETIRED:PMC0:KERNEL -O ./work loop 1000
    keep "cpus$level" as_user -c 0 -g instructions -O ./work loop 1000000
done
cp ./*.out ./*.err ./*.status timeline.csv "$shared"
END
}

setup() { cd "$BATS_FILE_TMPDIR" || return; }

# counts FILE LABEL_PATTERN: the first column of each such event.
counts() { awk -F, -v label="^($2)\$" '$1 ~ label { print $3 }' "$1"; }

# all_near COUNT EXPECTED: that many numbers are on stdin, each within 1%.
all_near() {
    local values value
    mapfile -t values
    [ ${#values[@]} -eq "$1" ]
    for value in "${values[@]}"; do
        near "$value" "$2" 1
    done
}

@test "a loop of 400 million instructions is counted as perf stat counts it" {
    count=$(counts whole.out INSTRUCTIONS)
    near "$count" "$(cut -d, -f1 peer.err)" 0.01
    between "$count" 400000000 400500000
    near "$(csv_value CPI 2 <whole.out)" 1 0.1
    near "$(csv_value 'Clock [MHz]' 2 <whole.out)" 1000 5
    [ ! -s whole.err ]
    lacks "$(<whole.out)" coverage
}

@test "twelve events are multiplexed and scaled to within 1%, with their coverage" {
    counts twelve.out 'r.*8' | all_near 12 4e8
    coverage=$(counts twelve.out 'r10008 coverage ...' | head -n 1)
    between "$coverage" 40 60
}

@test "three groups that do not fit together are all measured" {
    counts groups.out 'r.*8' | all_near 12 4e8
}

@test "an event is opened once, however many labels and groups name it" {
    counts equal.out 'r.*8' | all_near 18 4e8
    lacks "$(<equal.out)" coverage
}

@test "an event that never got a counter is absent, not 0" {
    counts starved.out 'r.*8' | grep -qx -- -
    run -1 grep -x 0 < <(counts starved.out 'r.*8')
    contains "$(<starved.err)" "never got its turn"
}

@test "a full group is still counted when pinned events hold counters, as the watchdog does" {
    counts watchdog.out 'r.*8' | all_near 6 4e8
}

@test "a timeline's samples sum to the loop" {
    between "$(awk -F, '!/^#/ { sum += $5 } END { print sum }' timeline.csv)" 400000000 400500000
    between "$(grep -cv '^#' timeline.csv)" 40 46
}

@test "--doctor finds the PMU and its counters" {
    grep -E '^Core PMU +yes: armv8.* 6 events' doctor.out
    grep -E '^User-space reads +no.*perf_user_access=1' doctor.out
    grep -E '^Virtual machine +yes' doctor.out
}

@test "at perf_event_paranoid 3 and 4 a user gets the times, and the administrator's command" {
    for level in 3 4; do
        [ "$(<clock$level.status)" -eq 0 ]
        between "$(csv_value 'CPU time [s]' 2 <clock$level.out)" 0.035 0.08
        [ "$(csv_value CPI 2 <clock$level.out)" = - ]
        [ "$(grep -cv CYCLES_ALL_MODES clock$level.err)" -eq 1 ]
        contains "$(<clock$level.err)" "sudo sysctl -w kernel.perf_event_paranoid=2"
    done
}

@test "at 2 a user counts their own program; at 1 also the kernel; at 0 also whole CPUs" {
    near "$(counts clock2.out INSTRUCTIONS)" 4e7 1
    near "$(csv_value CPI 2 <clock2.out)" 1 0.1
    [ "$(csv_value 'Clock [MHz]' 2 <clock2.out)" = - ]
    contains "$(<clock2.err)" "kernel.perf_event_paranoid=1"
    near "$(csv_value 'Clock [MHz]' 2 <clock1.out)" 1000 5
    [ "$(counts kernel2.out INST_RETIRED)" = - ]
    contains "$(<kernel2.err)" "kernel.perf_event_paranoid=1"
    between "$(counts kernel1.out INST_RETIRED)" 1e5 1e8
    near "$(counts cpus1.out instructions)" 4.1e6 3
    contains "$(<cpus1.err)" "kernel.perf_event_paranoid=0"
    between "$(counts cpus0.out instructions)" 4e6 5e6
    [ ! -s cpus0.err ]
}
