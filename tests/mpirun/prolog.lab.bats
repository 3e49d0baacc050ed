#!/usr/bin/env bats
# The prolog and epilog under a real Slurm. Each node's kernel setting is a file of the test's own;
# numa.lab.bats has the real one.
# shellcheck disable=SC2154,SC2016,SC2317
load ../support/common
load ../support/lab
load helpers

setup_file() {
    [ "$(id -u)" -eq 0 ] || skip "Slurm's daemons need root"
    cd "$BATS_FILE_TMPDIR" || return
    mkdir -p node{1,2}/{run,proc/sys/kernel}
    echo 3 | tee node{1,2}/proc/sys/kernel/perf_event_paranoid >/dev/null
    write_access_hook 'export CORESCOPE_SYSROOT='"$PWD"'/$SLURMD_NODENAME'
    LAB_SOCKETS=1 LAB_CORES=2 LAB_THREADS=1 LAB_SLURM_CONF="Prolog=$PWD/hook
        Epilog=$PWD/hook
        PartitionName=forced Nodes=ALL OverSubscribe=FORCE:2" \
        "$LAB/slurm-cluster" bash -s <<<"$(declare -f record await on_cluster); on_cluster"
}

on_cluster() {
    local show='echo $(cat node[12]/proc/sys/kernel/perf_event_paranoid)' job
    is_idle() { [ "$(sinfo -h -p lab -t idle -o %D)" = 2 ] && [ -z "$(squeue -h)" ]; }
    # levels NAME OPTION...: both nodes' levels in that job, and after it.
    levels() {
        record "$1" srun --quiet "${@:2}" sh -c "[ \$SLURM_PROCID != 0 ] || $show"
        await is_idle
        sh -c "$show" >>"$1.out"
    }
    # hold OPTION...: starts a job on node1 that stays.
    hold() {
        rm -f held
        job=$(sbatch --parsable -o /dev/null -w node1 "$@" --wrap 'touch held; sleep 600')
        await test -e held
    }
    scontrol update NodeName='node[1-2]' AvailableFeatures=hwperf ActiveFeatures=hwperf
    levels comment -w node2 --exclusive --comment='$(touch ran) hwperf'
    levels constraint -w node1 -n2 --constraint=hwperf
    levels unasked -w node1 --exclusive --comment=no-hwperf
    levels half -w node1 -n1 --comment=hwperf
    levels forced -w node1 -n2 -p forced --comment=hwperf

    hold -n1
    record beside srun --quiet -w node1 -n1 --comment=hwperf sh -c "$show"
    scancel "$job" && await is_idle

    hold --exclusive --comment=hwperf
    record checked env SLURMD_NODENAME=node1 sh -c "./hook; $show"
    cp node1/run/corescope-counter-access state
    scancel --signal=KILL --full "$job" && await is_idle
    record killed sh -c "$show"

    # As if slurmd had crashed, and run no epilog.
    leave_open() { cp state node1/run/corescope-counter-access && echo 0 >node1/proc/sys/kernel/perf_event_paranoid; }
    leave_open
    levels next -w node1 -n1
    leave_open
    record stale env SLURMD_NODENAME=node1 sh -c "./hook; $show"
}

setup() { cd "$BATS_FILE_TMPDIR" || return; }

@test "a job that asks, and has its node to itself, gets level 0 there until it ends" {
    recall comment
    same "$output" $'3 0\n3 3'
    recall constraint
    same "$output" $'0 3\n3 3'
    [ ! -e ran ]
}

@test "a job that does not ask, or shares its node or may come to, gets nothing" {
    for name in unasked half forced; do
        recall $name
        same "$output" $'3 3\n3 3'
    done
    recall beside
    same "$output" '3 3'
}

@test "the level is restored after SIGKILL, and without an epilog by the next job or the health check" {
    recall checked
    same "$output" '0 3'
    recall killed
    same "$output" '3 3'
    recall next
    same "$output" $'3 3\n3 3'
    recall stale
    same "$output" '3 3'
}

@test "an epilog that cannot restore the level fails, so that Slurm drains the node" {
    mkdir -p broken/run
    echo 7 3 >broken/run/corescope-counter-access
    CORESCOPE_SYSROOT=broken SLURM_SCRIPT_CONTEXT=epilog_slurmd run -1 "$INSTALLED/share/likwid/slurm/counter-access"
    contains "$output" 'cannot restore'
}
