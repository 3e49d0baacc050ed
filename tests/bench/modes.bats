#!/usr/bin/env bats
# --roofline, and --validate as far as it goes without a PMU.
load ../support/common
load idle

setup() { cd "$BATS_TEST_TMPDIR" || return; }
teardown() { stop_rival; }

# small_machine KILOBYTES: one of our CPUs with small caches and that much memory, to save time.
small_machine() {
    HWLOC_SYNTHETIC="pack:1 l2:1(size=262144) l1d:1(size=32768) core:1 pu:1(indexes=$(likwid-pin -p -c N:0))"
    export HWLOC_SYNTHETIC HWLOC_THISSYSTEM=1 CORESCOPE_SYSROOT=$PWD/root
    mkdir -p root/proc
    echo "MemAvailable: $1 kB" >root/proc/meminfo
}

@test "--roofline measures each ceiling, shows progress on a terminal, and saves them" {
    small_machine 40000
    pretend_idle
    script -qec "likwid-bench --roofline -c N:0 -s 1ms -O --save roof.run >table" screen </dev/null
    contains "$(cat screen)" "Measuring DP peakflops"
    for ceiling in DP SP L1 L2 Memory; do
        between "$(csv_value $ceiling 2 <table)" 1 1e8
        [ "$(csv_value $ceiling 5 <table)" = 1 ]
        near "$(jq --arg name $ceiling '.ceilings[]? | select(.name == $name).rate / 1e6' roof.run)" \
            "$(csv_value $ceiling 2 <table)" 0.1
    done
}

@test "--roofline leaves out a level that it cannot measure, and says so" {
    small_machine 1000
    pretend_idle
    run -0 --separate-stderr likwid-bench --roofline -c N:0 -s 1ms
    contains "$output" "| L1 "
    lacks "$output" Memory
    contains "$stderr" "no ceiling for Memory"
    lacks "$stderr" Measuring
}

@test "--roofline saves nothing if a CPU is shared, and a plain run says so" {
    small_machine 40000
    cpu=$(likwid-pin -p -c N:0)
    start_rival "$cpu"
    echo earlier >roof.run
    run -1 --separate-stderr likwid-bench --roofline -s 50ms --save roof.run
    contains "$stderr" "CPU $cpu was shared: a thread had it for only "
    lacks "$output" Memory
    equal "$(cat roof.run)" earlier

    # The note needs 50 ms of CPU time. These are 300 million divisions, one at a time.
    run -0 --separate-stderr likwid-bench -t divide -w N:16kB:1 -i 150000
    contains "$stderr" "less than the machine can do, since CPU $cpu was shared"
}

@test "--roofline notices work on the other hardware thread of its core" {
    [ "$(nproc)" -ge 2 ] || skip "needs two CPUs"
    cpus=$(likwid-pin -p -c N:0-1)
    small_machine 1000
    HWLOC_SYNTHETIC="pack:1 core:1 pu:2(indexes=$cpus)"
    ln -s /proc/stat root/proc/stat
    pretend_idle
    start_rival "${cpus#*,}"
    run -1 likwid-bench --roofline -c "${cpus%,*}" -s 0.1 --save roof.run
    contains "$output" "its other hardware thread, CPU ${cpus#*,}, was busy"
    [ ! -e roof.run ]
}

@test "--validate never passes what it cannot count" {
    run -1 strace -f -o /dev/null -e trace=perf_event_open -e inject=perf_event_open:error=ENOENT \
        env ASAN_OPTIONS=detect_leaks=0 likwid-bench --validate
    contains "$output" "| not available |"
    lacks "$output" "| pass"
    contains "$output" "Checks: 0 passed, 0 failed, "
    contains "$output" "nothing could be checked"
}

@test "--validate fails a group that counts something else, at each width and level" {
    cat >LIAR.txt <<'END'
EVENTSET
SW0 PAGE_FAULTS

METRICS
DP [MFLOP/s] 1.0E-06*SW0/time
L2 load data volume [GBytes] 1.0E-09*SW0*64
Luck 7*SW0
END
    run -1 --separate-stderr likwid-bench --validate ./LIAR.txt -s 1ms -O
    runnable=$(likwid-bench -a | grep '^peakflops.*Double' | grep -vc 'not on this CPU')
    [ "$(grep -c '^LIAR,DP \[MFLOP/s\],peakflops.*,-100.00,1,FAIL$' <<<"$output")" -eq "$runnable" ]
    [ "$(grep -c '^LIAR,L2 load data volume.*,-100.00,10,FAIL$' <<<"$output")" -eq 1 ]
    contains "$stderr" "checks failed"

    run -1 --separate-stderr likwid-bench --validate ./LIAR.txt -s 1ms
    contains "$output" "Failed: LIAR, DP [MFLOP/s], peakflops_fma: expected "
    contains "$output" $'Not checked, for lack of a known value: Luck\n'
    [ "${lines[-1]}" = '```' ]
}

@test "--validate passes on instructions where this machine has a PMU" {
    [[ $(ls /sys/bus/event_source/devices) =~ (^|$'\n')(cpu|armv) ]] ||
        skip "no PMU here; the Arm guest has one"
    [ "$(id -u)" -eq 0 ] || [ "$(</proc/sys/kernel/perf_event_paranoid)" -le 2 ] ||
        skip "perf_event is closed to this user"
    run -0 likwid-bench --validate CLOCK -O
}
