#!/usr/bin/env bats
# Each rule, on a program that has its cause and on one that narrowly misses it. What a cause costs
# follows from the CPU times that the program spends.
# bats file_tags=nosan
load analyze

# A host that takes the CPUs away has really made the threads wait.
# shellcheck disable=SC2034
BATS_TEST_RETRIES=2

setup_file() {
    build threads threads.c -fopenmp
    build system system.c
    build scalar loops.c -fno-tree-vectorize
    build unoptimised loops.c -O0
    build plain loops.c -O3
    build native loops.c -O3 -march=native
    COMPILER=mpicc.openmpi build ranks ranks.c
    cc -O2 -D_GNU_SOURCE -o "$BATS_FILE_TMPDIR/closed" "$SOURCE_DIR/tests/sampling/programs/closed.c"
    CPUS=$(likwid-pin -p -c N:0-1 2>/dev/null || echo 0)
    export CPUS
}

two_threads() { needs_two_cpus && OMP_NUM_THREADS=2 OMP_PROC_BIND=true analyze taskset -c "$CPUS" threads "$@"; }
two_ranks() { needs_two_cpus && analyze mpirun.openmpi --oversubscribe -np 2 ranks "$@"; }

@test "thread-imbalance names the routine that does too much" {
    two_threads uneven
    finds thread-imbalance extra threads.c EXTRA
    loses 0.27 0.38 # one thread waits for 0.6 s of 0.9
    two_threads moving
    finds thread-imbalance uneven threads.c UNEVEN
    two_threads uneven near
    is_healthy
}

@test "serial" {
    two_threads serial
    finds serial extra threads.c EXTRA
    loses 0.2 0.3
    near "$(verdict .efficiency.openmp_serialisation)" 0.75 8
    two_threads serial near
    is_healthy
}

@test "lock-contention is not also an imbalance" {
    two_threads locked
    finds lock-contention locked threads.c CRITICAL
    loses 0.35 0.55
    two_threads locked near
    is_healthy
}

@test "lock-contention, by atomic updates" {
    [ "$(uname -m)" = x86_64 ] || skip "the compiler calls a routine for them here"
    two_threads update
    finds lock-contention update threads.c
    two_threads update near
    is_healthy
}

@test "threads that are too brief for a sample still count as computing" {
    analyze threads hand-over
    between "$(verdict '.time.compute / (1 - .time.cpu_wait)')" 0.5 1
}

@test "small-regions" {
    two_threads regions
    finds small-regions regions threads.c REGION
    two_threads regions near
    is_healthy
}

@test "threads that share a CPU are not also imbalanced, and the cure pins them apart" {
    needs_two_cpus
    for policy in active passive; do
        OMP_WAIT_POLICY=$policy OMP_NUM_THREADS=2 taskset -c "${CPUS%%,*}" likwid-analyze -o verdict.json threads
        same "$(verdict '.findings | map(.kind) | join(" ")')" shared-cpu
        between "$(verdict '.findings[0].lost')" 0.4 0.7
    done
    contains "$(verdict '.findings[0].evidence')" "2 busy threads had 1 CPU"
    same "$(verdict '.findings[0].command')" "OMP_NUM_THREADS=2 likwid-pin -c N:0-1 threads"
    OMP_NUM_THREADS=2 analyze likwid-pin -q -c N:0-1 threads
    between "$(verdict .time.cpu_wait)" 0 0.1
}

@test "idle-cpus is for a parallel program, and only for CPUs that it may use" {
    needs_two_cpus
    OMP_NUM_THREADS=1 taskset -c "$CPUS" likwid-analyze -o verdict.json threads
    finds idle-cpus
    loses 0.45 0.51
    contains "$(first command)" "likwid-pin -c N:0-1"
    OMP_NUM_THREADS=1 taskset -c "${CPUS%%,*}" likwid-analyze -o verdict.json threads
    is_healthy
    analyze system
    is_healthy
}

@test "migration" {
    needs_two_cpus
    grep -q nr_migrations /proc/self/sched || skip "the kernel does not tell migrations"
    analyze threads wander
    finds migration
    contains "$(first command)" likwid-pin
    analyze threads wander near
    is_healthy
}

@test "rank-imbalance names the rank and routine that do too much" {
    two_ranks uneven
    finds rank-imbalance extra ranks.c EXTRA
    same "$(first rank)" 1
    loses 0.27 0.38 # one rank waits for 0.6 s of 0.9
    two_ranks polling
    finds rank-imbalance extra ranks.c EXTRA
    loses 0.27 0.38
    between "$(verdict .efficiency.mpi_load_balance)" 0.63 0.72
    two_ranks moving
    finds rank-imbalance
    same "$(first rank)" null
    two_ranks uneven near
    is_healthy
}

@test "late-sender" {
    two_ranks relay
    finds late-sender relay ranks.c RECV
    loses 0.35 0.55
    two_ranks relay near
    is_healthy
}

@test "small-messages" {
    two_ranks chatter
    finds small-messages chatter ranks.c
    contains "$(first evidence)" "8 bytes"
    two_ranks chatter near
    is_healthy
    between "$(verdict .time.mpi)" 0.7 1
}

@test "small-io, but not for large writes or for text and characters that only go to a buffer" {
    analyze system store
    finds small-io store system.c WRITE
    contains "$(first evidence)" "8 bytes"
    analyze system store near
    is_healthy
    between "$(verdict .time.io)" 0.7 1
    analyze system characters
    is_healthy
    analyze system numbers
    is_healthy
}

@test "page-faults has its line as root, as an ordinary user, and its cure works" {
    analyze system refill
    finds page-faults fill system.c FILL
    cure=$(first command)
    if [ "$(cat /proc/sys/kernel/perf_event_paranoid)" -le 2 ]; then
        as_ordinary_user likwid-analyze -o user.json system refill
        mv user.json verdict.json
        finds page-faults fill system.c FILL
    fi
    closed likwid-analyze -o verdict.json system refill
    finds page-faults
    analyze system refill near
    is_healthy
    eval "$cure"
    analyze system refill
    is_healthy
}

@test "allocations" {
    analyze system allocate
    finds allocations allocate system.c
    analyze system allocate near
    is_healthy
}

@test "unoptimised code is not also a scalar loop" {
    analyze unoptimised
    finds unoptimised multiply loops.c
    closed likwid-analyze -o verdict.json unoptimised
    finds unoptimised multiply loops.c
}

@test "scalar-loop, but not for a loop that vectors cannot help" {
    analyze scalar
    finds scalar-loop multiply loops.c MULTIPLY
    analyze scalar recur
    is_healthy
    analyze scalar gather
    is_healthy
    [ "$(uname -m)" = x86_64 ] || return 0
    analyze scalar carry
    is_healthy
}

@test "narrow-vectors, and its cure" {
    grep -qw avx2 /proc/cpuinfo || skip "the CPU has no wider vectors than the compiler's default"
    analyze plain
    finds narrow-vectors multiply loops.c MULTIPLY
    analyze native
    [[ $(gcc -march=native -Q --help=target) == *prefer-vector-width=*128* ]] || is_healthy
}

@test "divides" {
    analyze native divide
    finds divides divide loops.c DIVIDE
    analyze native seldom
    same "$(verdict '.findings[] | select(.kind == "divides")')" ""
}

@test "sleep is told from computing" {
    analyze system nap
    is_healthy
    near "$(verdict '.time.asleep * .seconds')" 0.3 15
    near "$(verdict '.time.compute * .seconds')" 0.3 15
    near "$(verdict '[.time[] | values] | add')" 1 0.1
}

@test "the start-up is left out by a time, or by MPI_Pcontrol" {
    analyze system start-up
    finds small-io
    analyze --skip 900ms system start-up
    is_healthy
    between "$(verdict '.time.compute * .seconds')" 0.5 1
    same "$(verdict .time.io)" 0
    two_ranks start-up
    is_healthy
    near "$(verdict '.time.compute * .seconds')" 0.6 15
    between "$(verdict .efficiency.mpi_load_balance)" 0.85 1
}

@test "profile files give the findings too, and say what they lack" {
    needs_two_cpus
    OMP_NUM_THREADS=2 OMP_PROC_BIND=true tau_exec -ebs -ebs_period=2000 threads uneven
    likwid-report --findings . -o verdict.json
    finds thread-imbalance extra threads.c EXTRA
    contains "$(verdict '.not_checked[].what')" "Page faults"
    mpirun.openmpi --oversubscribe -np 2 tau_exec ranks relay
    likwid-report --findings . -o verdict.json
    finds late-sender relay ranks.c RECV
    contains "$(verdict '.not_checked[].why')" "no samples"
}
