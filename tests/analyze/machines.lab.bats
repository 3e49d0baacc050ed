#!/usr/bin/env bats
# likwid-analyze with a PMU, with two NUMA nodes, on two hosts and under Slurm.
# shellcheck disable=SC2016
load analyze
load ../support/lab

needs_x86() { [ "$(uname -m)" = x86_64 ] || skip "the guest runs this machine's programs"; }

# The lab's counts are made up: see its README. Both loops miss the cache once in 84 ns, and a branch
# once in 20 instructions. Only the additions stall, and only the other loop wastes slots.
@test "with a PMU, the verdict has top-down shares, FLOPs, bandwidth and energy" {
    needs_x86
    BATS_FILE_TMPDIR=$PWD build kernel kernel.c
    BATS_FILE_TMPDIR=$PWD LAB_SMP=2 in_x86_guest spr <<'GUEST'
for loop in floating plain; do
    # The shares of the CPU that it only passes through are too coarse, and hardly count.
    as_user likwid-analyze -o $loop.json taskset -c 0 taskset -c 1 ./kernel $loop 2>$loop.err
    keep $loop cat $loop.json
done
likwid-analyze -o root.json ./kernel plain
keep root cat root.json
GUEST
    cat floating.err plain.err
    same "$(kinds floating.out)" latency-bound
    near "$(verdict .hardware.back_end floating.out)" 0.7 5
    # 400 million additions in the loop's 0.5 s, and the time to start.
    between "$(verdict .hardware.flops_per_second floating.out)" 2e8 8e8
    same "$(kinds plain.out)" branch-misses
    same "$(first routine plain.out)" main
    same "$(verdict .hardware.watts plain.out)" null
    contains "$(verdict '.not_checked[].why' plain.out)" perf_event_paranoid
    near "$(verdict .hardware.watts root.out)" 100 3
    between "$(verdict .hardware.memory_bytes_per_second root.out)" 1e6 1e12
}

@test "remote-memory names the line that touched the pages first" {
    needs_x86
    source=$SOURCE_DIR/tests/sampling/programs/placed.c
    cc -O2 -g -D_GNU_SOURCE -pthread -o placed "$source"
    LAB_SOCKETS=2 LAB_CORES=1 LAB_THREADS=1 in_numa_guest <<'END'
echo 0 >/proc/sys/kernel/numa_balancing
for fill in serial parallel; do
    TAU_EBS_PERIOD=10000 likwid-analyze --record-dir /run -o $fill.json ./placed $fill 0 1
done
END
    finding='.findings[] | select(.kind == "remote-memory")'
    same "$(verdict "$finding | .line" serial.json)" "$(grep -n 'serial touch' "$source" | cut -d: -f1)"
    same "$(verdict "$finding" parallel.json)" ""
}

@test "two hosts give one verdict, and one with a folder of its own is said to be missing" {
    COMPILER=mpicc.mpich build ranks ranks.c
    mkdir node1 node2
    timeout 300 "$LAB/two-hosts" bash -s <<END
mpirun.mpich -hosts node1,node2 -np 2 likwid-analyze -o inside.json ranks uneven </dev/null
likwid-analyze -o outside.json mpirun.mpich -hosts node1,node2 -np 2 ranks uneven </dev/null
mpirun.mpich -hosts node1,node2 -np 2 sh -c 'likwid-analyze --record-dir \$(hostname) -o apart.json ranks' </dev/null
END
    for file in inside.json outside.json; do
        same "$(verdict '.findings[] | select(.kind == "rank-imbalance") | "\(.rank) \(.routine)"' $file)" "1 extra"
    done
    contains "$(verdict '.not_checked[].why' apart.json)" "only 1 of 2"
}

@test "srun gives one verdict, before or after likwid-analyze" {
    needs_two_cpus
    [ "$(id -u)" -eq 0 ] || skip "Slurm's daemons need root"
    build system system.c
    LAB_SOCKETS=1 LAB_CORES=2 LAB_THREADS=1 timeout 300 "$LAB/slurm-cluster" bash -s <<END
srun -N2 -n4 likwid-analyze -o inside.json system </dev/null 2>inside.err
likwid-analyze -o outside.json srun -N2 -n4 -J time system </dev/null 2>outside.err
END
    for side in inside outside; do
        same "$(grep -c '^Verdict' $side.err) $(verdict .ranks $side.json)" "1 4"
    done
}
