#!/usr/bin/env bats
# Open MPI and MPICH on two hosts. The remote one starts with an empty environment.
# shellcheck disable=SC2154
load ../support/common
load ../support/lab
load helpers

setup_file() {
    needs_two_cpus
    cd "$BATS_FILE_TMPDIR" && compile_where && compile_regions
    read -r FIRST SECOND < <(two_cpus)
    export FIRST SECOND
    taskset -c "$FIRST,$SECOND" "$LAB/two-hosts" bash -s <<<"$(declare -f record await on_two_hosts); on_two_hosts"
}

# shellcheck disable=SC2016
on_two_hosts() {
    local mpi job
    printf 'node1\nnode2\n' >both
    printf 'node2-ib:2\nnode1.lab slots=1 # the launching host\n' >reversed
    printf 'node1\nnode3\n' >down
    echo node2 >remote
    mkdir unshared
    ulimit -c 0
    for mpi in openmpi mpich; do
        job=(likwid-mpirun -mpi "$mpi" -hostfile "$PWD/both")
        echo "mount -t tmpfs tmpfs $PWD/unshared" >/run/lab/node2.rc
        record uneven.$mpi likwid-mpirun -np 3 -hostfile both ./where.$mpi
        record parts.$mpi "${job[@]}" -hostfile reversed -np 1 ./where.$mpi : -np 2 ./where.$mpi
        record words.$mpi env COPIED='x "y"' "${job[@]}" -hostfile remote -np 1 -e 'SET=/a.b c' -e COPIED \
            sh -c 'printf "[%s]" "$(hostname)" "$SET" "$COPIED" "$@"' sh 'a b' '' '$HOME' '*' "it's" : -g
        record regions.$mpi env -C unshared "${job[@]}" -np 4 -g PAGE_FAULTS:SW0 -m -O \
            ../regions '*:fault:all' 3:fault:own
        record orphan.$mpi env -C unshared "${job[@]}" -np 2 -g CLOCK -m -O ../regions '*:run:work' \
            0:tell:../orphan.$mpi 1:await:../orphan.$mpi 1:orphan
        record orphan-records.$mpi lab-rsh node2 "$(command -v likwid-perfctr)" -O --recover '/dev/shm/*/*/rank-1'
        rm -r unshared/likwid-mpirun-* /run/lab/node2.shm/likwid-mpirun-*
        record tree.$mpi "${job[@]}" -d -np 4 -g PAGE_FAULTS:SW0 -m -O --summary --save tree.$mpi.run \
            ./regions '*:fault:all' 3:fault:all
        record repeated.$mpi "${job[@]}" -d -np 4 -r 2 -g PAGE_FAULTS:SW0 -m -O --summary \
            --save repeated.$mpi.run ./regions '*:fault:all' 3:fault:all
        record no-tree.$mpi env -C unshared "${job[@]}" -np 4 -g PAGE_FAULTS:SW0 -m -O --summary \
            ../regions '*:fault:all' 3:fault:all
        record failure.$mpi "${job[@]}" -np 2 -g CLOCK -m -O ./regions '*:run:work' 0:tell:$mpi 0:hang 1:await:$mpi 1:abort
        rm -r "$(sed -n "s/.*likwid-mpirun --recover //p" failure.$mpi.err)"
        record down.$mpi env LIKWID_MPIRUN_PROBE_SECONDS=2 "${job[@]}" -hostfile down -np 2 touch ran

        "${job[@]}" -np 2 sh -c 'echo $$ >>pids; exec sleep 1000' >/dev/null 2>&1 </dev/null &
        await awk 'END { exit NR < 2 }' pids 2>/dev/null
        kill $!
        record signal.$mpi wait $!
        record survivors.$mpi await sh -c '! ps -p "$(paste -sd, pids)" >/dev/null'
        rm pids

        echo "taskset -cp $SECOND \$\$ >/dev/null" >/run/lab/node2.rc
        record small.$mpi "${job[@]}" -np 3 ./where.$mpi
        record too-small.$mpi "${job[@]}" -np 4 touch ran

        echo "taskset -cp $FIRST,$SECOND \$\$ >/dev/null
            export HWLOC_THISSYSTEM=1 HWLOC_SYNTHETIC='pack:2 core:1 pu:1(indexes=$FIRST,$SECOND)'" >/run/lab/node2.rc
        record shapes.$mpi taskset -c "$SECOND" "${job[@]}" -nperdomain S:1 ./where.$mpi
    done
    record leftovers find . /run/lab/node{1,2}.{tmp,shm} -name '*likwid*' -o -name '*corescope*'
}

setup() { cd "$BATS_FILE_TMPDIR" || return; }

@test "an uneven job is one MPI world, with each rank on a CPU of its own" {
    for mpi in openmpi mpich; do
        recall uneven.$mpi
        placed "node1 $FIRST" "node1 $SECOND" "node2 $FIRST"
    done
}

@test "a : b follows the order and the slots of the host file, whatever it calls the hosts" {
    for mpi in openmpi mpich; do
        recall parts.$mpi
        placed "node2 $FIRST" "node2 $SECOND" "node1 $FIRST"
    done
}

@test "arguments and variables reach a remote rank byte for byte" {
    for mpi in openmpi mpich; do
        recall words.$mpi
        same "$output" "[node2][/a.b c][x \"y\"][a b][][\$HOME][*][it's][:][-g]"
    done
}

@test "results are gathered without any shared folder, and nothing is left behind" {
    for mpi in openmpi mpich; do
        recall regions.$mpi
        contains "$output" "node1:0:$FIRST,node1:1:$SECOND,node2:2:$FIRST,node2:3:$SECOND"
        near "$(table 'Region all,Group 1 Raw STAT' | csv_value 'PAGE_FAULTS STAT' 3)" 8000 5
        same "$(table 'Region own,Group 1 Raw' | csv_value Event 3)" "node2:3:$SECOND"
    done
    recall leftovers
    same "$output" ''
}

@test "a remote rank's failure is the job's status, and loses no counts" {
    for mpi in openmpi mpich; do
        recall failure.$mpi 134
        contains "$output" 'Region calls,CTR,1,1'
    done
}

@test "without a shared folder, a rank whose tool is killed still delivers its regions" {
    for mpi in openmpi mpich; do
        recall orphan.$mpi 137
        contains "$output" 'Region calls,CTR,1,1'
        contains "$stderr" 'rank 1: killed or still running'
        recall orphan-records.$mpi
        contains "$output" 'Region calls,CTR,1'
    done
}

@test "each host merges its own ranks, and the launching host does so where they cannot" {
    for name in {no-tree,tree,repeated}.{openmpi,mpich}; do
        recall "$name"
        contains "$output" 'Region calls STAT,CTR,5,1,2,1.2500'
        near "$(csv_value 'PAGE_FAULTS STAT' 3 <<<"$output")" 10000 5
    done
    contains "$stderr" 'merging level 0 of the tree on 2 hosts'
    same "$(grep -o 'node.: has merged node 0-.' <<<"$stderr" | sort)" \
        $'node1: has merged node 0-0\nnode2: has merged node 0-1'
    contains "$output" 'Totals of 2 runs'
    for name in tree repeated; do
        contains "$(likwid-report $name.mpich.run -O)" 'Region calls,CTR,1,1,1,2'
    done
}

@test "a host that is down stops the job before it starts" {
    for mpi in openmpi mpich; do
        recall down.$mpi 1
        contains "$stderr" 'nothing was started'
    done
    [ ! -e ran ]
}

@test "a signal ends the ranks on both hosts" {
    for mpi in openmpi mpich; do
        recall signal.$mpi 143
        recall survivors.$mpi
    done
}

@test "a host with fewer usable CPUs gets fewer ranks, on its own CPUs" {
    for mpi in openmpi mpich; do
        recall small.$mpi
        placed "node1 $FIRST" "node1 $SECOND" "node2 $SECOND"
        recall too-small.$mpi 1
        contains "$stderr" '4 ranks need 4 CPUs, but 2 hosts have 3 CPUs'
    done
}

@test "-nperdomain goes by each host's own sockets" {
    for mpi in openmpi mpich; do
        recall shapes.$mpi
        placed "node1 $SECOND" "node2 $FIRST" "node2 $SECOND"
    done
}
