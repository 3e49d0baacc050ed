#!/usr/bin/env bats
# A real PMU, and a kernel from before probes could be inherited safely.
load sampling
load ../support/lab

@test "cycles are sampled on an Arm PMU, also as a group" {
    arm_compile loop "$OWN_PROGRAMS/loop.c"
    in_arm_guest <<'END'
tau_exec -ebs_source=cycles -ebs_period=10000000 ./loop 100000000
likwid-perfctr -g CPU_CYCLES --sample -o group.json ./loop 100000000
END
    # In this guest an instruction takes one cycle, and the loop has two.
    near "$(samples '\[SAMPLE\] (main|UNRESOLVED .*/loop)')" 20 6
    near "$(inclusive "[CONTEXT] taupreload_main")" 200000000 6
    near "$(jq '.sampled_groups[0].functions[0].events.CPU_CYCLES.estimate' group.json)" 200000000 6
}

line_of() { grep -n "$1" "$OWN_PROGRAMS/placed.c" | cut -d: -f1; }

# is_placed FOLDER SHARE-OF-NODE-0 MISPLACED LINE: each thread runs for a second on its own node.
is_placed() {
    likwid-report --findings "$1" -o found.json
    equal "$(jq -c '.placement | map([.bytes, .misplaced, .first_touch.line])' found.json)" \
        "[[$((64 << 20)),$3,$4]]"
    near "$(jq '.placement[0].page_shares[0]' found.json)" "$2" 8
    between "$(jq '.placement[0].time_shares[1]' found.json)" 0.3 0.7
}

@test "on Linux 6.1, probes count in threads and children, samples have stacks, and pages have nodes" {
    [ "$(uname -m)" = x86_64 ] || skip "the guest runs this machine's programs"
    BATS_FILE_TMPDIR=$PWD build_routines
    BATS_FILE_TMPDIR=$PWD plain split split.c
    BATS_FILE_TMPDIR=$PWD plain placed placed.c
    find "$BATS_RUN_TMPDIR" -maxdepth 2 -type d -exec chmod a+rx {} +
    LAB_SOCKETS=2 LAB_CORES=1 LAB_THREADS=1 in_numa_guest <<'END'
echo 0 >/proc/sys/kernel/numa_balancing
for run in serial-2 parallel-2 serial-3; do
    echo "${run#*-}" >/proc/sys/kernel/perf_event_paranoid
    mkdir -m 777 "/run/$run"
    PROFILEDIR=/run/$run setpriv --reuid=65534 --regid=65534 --clear-groups \
        tau_exec -ebs ./placed "${run%-*}" 0 1
    cp -r "/run/$run" .
done
PROFILEDIR=threads tau_pin ./routines threads 100
PROFILEDIR=fork tau_pin ./routines fork 100
tau_exec -ebs_unwind -ebs_period=10000 ./split plain 1000
TAU_TRACE=1 TAU_TRACE_FORMAT=chrome TRACEDIR=traced tau_exec ./split plain 10
END
    for number in 1 2 3; do
        equal "$(calls leaf "threads/profile.0.0.$number")" 200
        calls solve_step "fork/profile.0.$number.0" >>counts
    done
    equal "$(sort -n counts | xargs)" "100 200 300"
    between "$(samples '.*\] outer => \[UNWIND\] inner => \[SAMPLE\] heavy')" 10 90
    grep -q taupreload_main traced/traces.json
    is_placed serial-2 1 true "$(line_of 'serial touch')"
    is_placed parallel-2 0.5 false "$(line_of 'parallel touch')"
    is_placed serial-3 1 true null
    contains "$(likwid-report serial-2)" "fill_all at placed.c:$(line_of 'serial touch')"
}
