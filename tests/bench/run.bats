#!/usr/bin/env bats
load ../support/common

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# figure LABEL: its value in $output.
figure() { awk -F':\t+' -v label="$1" '$1 == label { print $2 + 0 == $2 ? $2 : $2 + 0 }' <<<"$output"; }

@test "a run's figures follow from the size and the iterations" {
    run -0 --separate-stderr likwid-bench -t stream -w N:96kB:1 -i 50
    [ "$stderr" = "" ]
    [ "$(figure 'Size (Byte)')" = 96000 ]
    [ "$(figure 'Iterations per thread')" = 50 ]
    [ "$(figure 'Inner loop executions')" = 1000 ]
    [ "$(figure 'Number of Flops')" = 400000 ]
    [ "$(figure 'Data volume (Byte)')" = 4800000 ]
    near "$(figure MByte/s)" "$(awk "BEGIN { print 4.8 / $(figure Time) }")" 0.1
    near "$(figure MFlops/s)" "$(awk "BEGIN { print 0.4 / $(figure Time) }")" 0.1
    # These are 200,000 updates, of which 8 make a cache line.
    cycles=$(awk "BEGIN { print $(figure Time) * $(figure 'CPU Clock') }")
    near "$(figure 'Cycles per update')" "$(awk "BEGIN { print $cycles / 200000 }")" 0.1
    near "$(figure 'Cycles per cacheline')" "$(awk "BEGIN { print $cycles / 25000 }")" 0.1
}

@test "the latency is the time of one load, of which each cache line gets one in an iteration" {
    run -0 likwid-bench -t latency -w N:64kB:1 -i 200 --save latency.run
    latency=$(figure 'Latency (ns)')
    near "$latency" "$(awk "BEGIN { print $(figure Time) * 1e9 / 200000 }")" 0.2
    near "$(likwid-report -O latency.run | csv_value 'Latency [ns]' 2)" "$latency" 0.2
    run -0 likwid-bench -t latency -w N:64kB:2 -W N:64kB:2 -i 2
    omits Latency likwid-bench -t load -w N:64kB:1 -i 1
}

@test "the layout is LIKWID's" {
    needs_reference likwid/captures/likwid-bench.txt
    grep -qw avx /proc/cpuinfo || skip "the capture is of an AVX kernel"
    shape() { sed -E '/^(Warning|Init)/d; s/(hwthread|Alignment) [0-9]+//g; s/\t(-|[0-9][0-9.e+-]*)/\t/'; }
    likwid-bench -t stream_avx -w N:16kB:1 -i 10 | shape >ours
    shape <"$REFERENCE" | diff - ours
}

# bats test_tags=tsan
@test "work groups add up, and -s is the least time" {
    run -0 likwid-bench -t copy -w N:64kB:2 -W N:128kB:1 -s 0.05
    contains "$output" $'Using 2 work groups\nUsing 3 threads'
    contains "$output" "Group: 1 Thread 0 Global Thread 2 "
    contains "$output" "several threads took turns on CPU "
    [ "$(figure 'Size (Byte)')" = 192000 ]
    [ "$(figure Iterations)" = $((3 * $(figure 'Iterations per thread'))) ]
    [ "$(figure 'Data volume (Byte)')" = $((192000 * $(figure 'Iterations per thread'))) ]
    between "$(figure Time)" 0.05 1000
}

@test "-O prints records, and --save a run file with each thread's work" {
    run -0 likwid-bench -t ddot_sp -W N:64kB:1 -i 100 -O --save bench.run
    [ "$(csv_value 'Number of Flops' 2 <<<"$output")" = 1600000 ]
    [ "$(grep -vcE '^[^,]+,[^,]+$' <<<"$output")" -eq 0 ]
    [ "$(jq -c '.places[]?.rows[0][5][1:4]' bench.run)" = "[1600000,6400000,0]" ]
}

@test "the timed part is a marker region, without the initialisation" {
    run -0 likwid-perfctr -C N:0 -g PAGE_FAULTS:SW0 -m -O likwid-bench -t load -W N:4MB:1 -i 3
    contains "$output" "TABLE,Region bench,"
    [ "$(csv_value 'call count' 2 <<<"$output")" = 1 ]
    between "$(csv_value PAGE_FAULTS 3 <<<"$output")" 0 200 # the stream has 977 pages
}

@test "under likwid-perfctr -C, the domains hold all the CPUs of the list" {
    [ "$(nproc)" -ge 2 ] || skip "needs two CPUs"
    run -0 likwid-perfctr -C N:0-1 -g TIME -m -O likwid-bench -t load -W N:64kB -i 3
    contains "$output" "Using 2 threads"
    contains "$output" "call count,1,1"
}

@test "a working set beyond the memory, or beyond a cgroup's limit, is refused" {
    run -1 likwid-bench -t load -w N:900TB
    contains "$output" "900000.00 GB is larger than the available memory"

    mkdir -p root/proc/self root/sys/fs/cgroup/job/step
    echo 0::/job/step >root/proc/self/cgroup
    echo max >root/sys/fs/cgroup/job/step/memory.max
    echo 80000000 >root/sys/fs/cgroup/job/memory.max
    echo 30000000 >root/sys/fs/cgroup/job/memory.current
    CORESCOPE_SYSROOT=$PWD/root run -1 likwid-bench -t load -w N:60MB
    contains "$output" "available memory, 0.05 GB"
}

@test "bad command lines are refused before anything runs" {
    while IFS='|' read -r arguments message; do
        # shellcheck disable=SC2086
        run -1 --separate-stderr likwid-bench $arguments
        [ "$output" = "" ]
        contains "$stderr" "$message"
    done <<'END'
-t copy|needs a work group
-w N:1MB|exactly one of
-t copy -w N:1MB extra|unexpected argument 'extra'
-t copy -w S99:1MB|no domain 'S99'
-t copy -w N:1MB -i 0|-i
-t copy -w N:1MB -s -1|-s
-t copy -w N:1MB --save missing/file|missing/file
--validate --save file|--save goes with
--validate NO_SUCH_GROUP|NO_SUCH_GROUP
--roofline -c N:0@N:0|twice
-t copy -w N:1MB -o copy.S|copy is built in
-t copy -w N:1MB --sweep time|not 'time'
-t copy -w N:1MB -w N:2MB --sweep size|one work group
-t copy -w N:1MB --sweep size --save file|cannot hold a sweep
-t copy -w N:900TB --sweep size|larger than the available memory
-t copy -w N:1MB --plot file.svg|goes with --sweep
-t copy -w N:1MB --sweep size --plot file.gif|must end in .png or .svg
-t copy -w N:1MB --sweep size --plot missing/file.svg|missing/file.svg
END
}

@test "-p lists the domains of a described machine, on which nothing runs" {
    export HWLOC_SYNTHETIC="pack:2 [numa] l3:1 core:2 pu:1"
    run -0 likwid-bench -p
    contains "$output" $'Number of Domains 9\nDomain 0:\n\tTag N: 0 1 2 3\nDomain 1:\n\tTag S0: 0 1\n'
    run -1 likwid-bench -t copy -w S1:1MB
    contains "$output" "only described"
}
