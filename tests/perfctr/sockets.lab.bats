#!/usr/bin/env bats
# Two sockets of eight cores under the kernel's x86 drivers, and a hybrid processor.
load x86

setup_file() {
    build_phases
    compile drive "$SOURCE_DIR/tests/markerapi/programs/drive.c" -llikwid
    LAB_SMP=16,sockets=2,cores=8 in_x86_guest spr <<'GUEST'
keep main likwid-perfctr -C S0:0-7 -g MEM_DP -m -O --stats ./phases 2000 2
keep user as_user likwid-perfctr -C S0:0-7 -g MEM_DP -m -O ./phases 2000 2
keep whole likwid-perfctr -C S0:0-1@S1:0-1 -g MEM_DP -O ./phases 8000 2
job="likwid-mpirun -mpi mpich -g MEM_DP -O"
keep job $job -nperdomain S:2 -m ./phases 8000 2
keep uneven $job -np 1 sleep 0.1 : -np 1 sleep 2
GUEST
    in_x86_guest adl <<'GUEST'
measure="as_user likwid-perfctr -O"
for group in BRANCH FLOPS_DP TMA; do keep $group $measure -C 0,1 -g $group -m ./phases 4000 2; done
keep TMA-whole $measure -C 0,1 -g TMA ./phases 20000 1
keep sleeper $measure -C 0 -g TMA ./unmarked 300000 1 300
keep moved $measure -g BRANCH -m ./drive pin=0 +before touch=2000 -before \
    +across touch=2000 pin=1 touch=4000 -across
keep unpinned env OMP_NUM_THREADS=4 likwid-perfctr -O -g BRANCH -m ./phases 3000 4 1 500
keep moving $measure -g BRANCH sh -c 'taskset -c 0 ./unmarked 5000 1; taskset -c 1 ./unmarked 10000 1'
GUEST
}

# Socket 0's eight channels count 36 times the event's code a millisecond, in lines of 64 bytes.
BANDWIDTH=$((36 * (0x05cf + 0x05f0) * 64 / 1000))

@test "-C S0:0-7 -g MEM_DP -m: each thread has its FLOPs, and the socket is counted once" {
    result main
    cells floating FP_ARITH_INST_RETIRED_SCALAR_DOUBLE | each_near 3200000 0 8
    cells floating INSTR_RETIRED_ANY | each_near 4000000 0.1 8
    near "$(metric both 'Memory bandwidth [MBytes/s]')" $BANDWIDTH 0.5
    near "$(metric both 'Power [W]')" 100 2
    [ "$(cells both PWR_PKG_ENERGY | tail -n +2 | sort -u)" = 0 ]
    lacks "$output" coverage
}

@test "the socket's time covers that of every thread, and the totals use all of it" {
    result main
    seconds=$(field 'Time covered [s]' 2)
    between "$(cells both "RDTSC Runtime [s]" | sort -g | tail -n 1)" 1e-6 "${seconds}99"
    near "$(field 'CPI TOTAL' 2)" 2.5 0.01
    near "$(field 'Operational intensity [FLOP/Byte] TOTAL' 2)" \
        "$(awk "BEGIN { print 8 * 3.2 / $BANDWIDTH / $seconds }")" 1
}

@test "declared and measured work agree" {
    result main
    near "$(metric both 'Declared [MFLOP/s]' 2)" "$(metric both 'DP [MFLOP/s]')" 0.01
}

@test "a user has the FLOPs of that line, and is told what the sockets need" {
    result user
    cells floating FP_ARITH_INST_RETIRED_SCALAR_DOUBLE | each_near 3200000 0 8
    [ "$(metric both 'Memory bandwidth [MBytes/s]')" = - ]
    contains "$stderr" perf_event_paranoid=0
}

@test "the second socket has its own counts: for threads, and for ranks" {
    for run in whole job; do
        result $run
        near "$(field 'Memory bandwidth [MBytes/s]' 2)" $BANDWIDTH 1
        near "$(field 'Memory bandwidth [MBytes/s]' 4)" $((2 * BANDWIDTH)) 1
        near "$(field 'Power [W] STAT' 2)" 300 2
        near "$(field 'FP_ARITH_INST_RETIRED_SCALAR_DOUBLE STAT' 3)" 51200000 0.01
        near "$(field 'CPI STAT' 2)" 10 0.1
        lacks "$output" coverage
    done
    near "$(field 'CPI TOTAL' 2)" 2.5 0.01
}

@test "a socket counts on after its first rank has ended" {
    result uneven
    between "$(field 'Energy [J] STAT' 2)" 200 220
}

@test "hybrid: each kind of core counts with its own PMU, and lacks what that lacks" {
    result BRANCH
    cells plain BR_INST_RETIRED_ALL_BRANCHES | each_near 800000 0.1 2
    result FLOPS_DP
    [ "$(cells floating FP_ARITH_INST_RETIRED_SCALAR_DOUBLE | xargs)" = "6400000 -" ]
    cells floating INSTR_RETIRED_ANY | each_near 8000000 0.1 2
}

@test "hybrid: both kinds of core have top-down shares" {
    for column in 1 2; do
        result TMA
        near "$(metric floating 'Back End [%]' 1 $column)" 70 3
        near "$(metric plain 'Retiring [%]' 1 $column)" 40 3
    done
    result TMA-whole
    near "$(field 'Back End [%]' 3)" 50 6
}

@test "with a second CPU, the tool keeps the shares of a program that often sleeps true" {
    result sleeper
    near "$(field 'Back End [%]' 2)" 50 5
}

@test "hybrid: a pass in which a pinned thread leaves its kind of core is absent, not scaled" {
    result moved
    between "$(cells before BR_INST_RETIRED_ALL_BRANCHES)" 2000 3000
    [ "$(cells across BR_INST_RETIRED_ALL_BRANCHES)" = - ]
    contains "$stderr" "kind of core"
}

@test "hybrid: work that moves between the kinds is counted once, and is not scaled" {
    result unpinned
    cells plain BR_INST_RETIRED_ALL_BRANCHES | each_near 1200000 1 4
    result moving
    near "$(field 'BR_INST_RETIRED_ALL_BRANCHES STAT' 3)" 3e6 8
    lacks "$output" coverage
}
