#!/usr/bin/env bats
# A real Slurm with two nodes of two CPUs. Its own binding is tested in numa.lab.bats.
# shellcheck disable=SC2154
load ../support/common
load ../support/lab
load helpers

setup_file() {
    needs_two_cpus
    [ "$(id -u)" -eq 0 ] || skip "Slurm's daemons need root"
    cd "$BATS_FILE_TMPDIR" && compile_where && compile_regions && compile_hybrid
    read -r FIRST SECOND < <(two_cpus)
    export FIRST SECOND LAB_SOCKETS=1 LAB_CORES=2 LAB_THREADS=1 LAB_GPUS=2
    taskset -c "$FIRST,$SECOND" "$LAB/slurm-cluster" bash -s <<<"$(declare -f record await in_allocation on_cluster); on_cluster"
}

# shellcheck disable=SC2016
in_allocation() {
    local mpi
    printf 'node1:1\nnode2:2\n' >ragged
    for mpi in openmpi mpich; do
        record full.$mpi likwid-mpirun -d -np 4 ./where.$mpi
        record uneven.$mpi likwid-mpirun -np 3 ./where.$mpi
        record own.$mpi likwid-mpirun -mpi $mpi -np 3 ./where.$mpi
        record ragged.$mpi likwid-mpirun -hostfile ragged -np 3 ./where.$mpi
    done
    SLURM_MPI_TYPE=none record components likwid-mpirun -d -hostfile ragged -np 3 \
        sh -c 'echo "rank $SLURM_PROCID/3 host $(hostname) cpus $(taskset -cp $$ | cut -d" " -f6)"'
    record singletons likwid-mpirun -np 4 sh -c 'exec ./where.mpich'
    SLURM_MPI_TYPE=pmix record mismatch likwid-mpirun -np 2 ./where.mpich
    SLURM_MPI_TYPE=pmi2 record script likwid-mpirun -np 2 sh -c 'exec ./where.mpich'
    SLURM_MPI_TYPE=none record ensemble likwid-mpirun -np 2 ./where.mpich
    record tree likwid-mpirun -d -np 3 -g CLOCK -m -O --summary ./regions '*:run:work'
    record dealt likwid-mpirun --oversubscribe -np 5 ./where.mpich
    record threads likwid-mpirun -np 2 -t 2 ./hybrid
    record parts likwid-mpirun -e 'V=a b' --mpiopts --label -np 1 printenv V : -np 2 printf '[%s]' '' : '$V'
    record too-many likwid-mpirun -np 5 touch ran
    record failure likwid-mpirun -np 2 -g CLOCK -m -O ./regions '*:run:work' 0:tell:told 0:hang 1:await:told 1:exit:43

    likwid-mpirun -np 2 sh -c 'echo $$ >>pids; exec sleep 1000' >/dev/null 2>&1 </dev/null &
    await awk 'END { exit NR < 2 }' pids 2>/dev/null
    kill $!
    record signal wait $!
    record survivors await sh -c '! ps -p "$(paste -sd, pids)" >/dev/null'
}

# shellcheck disable=SC2016
on_cluster() {
    salloc --quiet -N2 -n4 bash -c "$(declare -f record await in_allocation); in_allocation"
    record elsewhere salloc --quiet -w node2 -n2 likwid-mpirun -nperdomain N:2 ./where.mpich
    record gpus salloc --quiet -N2 -n4 --ntasks-per-gpu=1 likwid-mpirun -nperdomain N:2 \
        sh -c 'echo "$(hostname) $(taskset -cp $$ | cut -d" " -f6) $CUDA_VISIBLE_DEVICES"'
    record gpus-fewer salloc --quiet -N2 -n4 --ntasks-per-gpu=1 likwid-mpirun -np 2 ./where.mpich
    record gpus-one salloc --quiet -N2 -n4 --ntasks-per-gpu=1 likwid-mpirun -np 2 -nperdomain N:2 \
        printenv CUDA_VISIBLE_DEVICES
    record wide salloc --quiet -N2 -n2 -c2 sh -c 'SRUN_CPUS_PER_TASK=1 SLURM_MPI_TYPE=pmi2 \
        likwid-mpirun -np 2 -t 2 sh -c "./hybrid; echo per task \$SLURM_CPUS_PER_TASK"'
    printf 'node1\nnode2\n' >both
    record outside likwid-mpirun -mpi slurm -hostfile both -np 2 ./where.mpich
    sbatch --quiet -N2 -n3 --wrap "bash -c '$(declare -f record)
        record batch likwid-mpirun -np 3 -g PAGE_FAULTS:SW0 -m -O ./regions \\*:fault:all'"
    await test -s batch.status
}

setup() { cd "$BATS_FILE_TMPDIR" || return; }

@test "in an allocation, srun starts one MPI world with the plug-in that the program needs" {
    for trial in openmpi:pmix mpich:pmi2; do
        recall "full.${trial%:*}"
        placed "node1 $FIRST" "node1 $SECOND" "node2 $FIRST" "node2 $SECOND"
        contains "$stderr" "srun --export=ALL"
        contains "$stderr" "--mpi=${trial#*:}"
    done
}

@test "a job whose ranks each became a world is an error, unless no plug-in was asked for" {
    for name in singletons mismatch; do
        recall $name 1
        contains "$stderr" 'did not form one MPI world'
        contains "$stderr" SLURM_MPI_TYPE=pmi2
    done
    recall script
    contains "$output" 'rank 1/2'
    recall ensemble
    same "$(grep -c '^rank 0/1' <<<"$output")" 2
}

@test "under --ntasks-per-gpu, ranks get their planned CPUs and a GPU each" {
    recall gpus
    same "$(cut -d' ' -f1,2 <<<"$output" | sort)" "$(printf '%s\n' node{1,2}" "{"$FIRST","$SECOND"} | sort)"
    same "$(cut -d' ' -f1,3 <<<"$output" | sort)" "$(printf '%s\n' node{1,2}" "{0,1})"
    recall gpus-one
    same "$(sort <<<"$output" | xargs)" '0 1'
    recall gpus-fewer
    placed "node1 $FIRST" "node2 $FIRST"
}

@test "under --cpus-per-task, ranks get their planned CPUs, and programs still see that count" {
    recall wide
    same "$(grep ^rank <<<"$output" | sort)" "$(printf '%s of 1\n' "rank "{0,1}" thread "{"0 on $FIRST","1 on $SECOND"})"
    same "$(grep -c '^per task 2$' <<<"$output")" 2
}

@test "fewer ranks than tasks start exactly, under srun and under each MPI's own launcher" {
    for name in {uneven,own}.{openmpi,mpich}; do
        recall "$name"
        placed "node1 $FIRST" "node1 $SECOND" "node2 $FIRST"
    done
}

@test "counts that rise from host to host, or exceed the CPUs, still make one MPI world" {
    for mpi in openmpi mpich; do
        recall ragged.$mpi
        placed "node1 $FIRST" "node2 $FIRST" "node2 $SECOND"
    done
    recall dealt
    placed "node1 $FIRST" "node1 $SECOND" "node1 $FIRST" "node2 $FIRST" "node2 $SECOND"
}

@test "a heterogeneous step numbers and pins its ranks as planned" {
    recall components
    [[ $stderr == *srun*--ntasks=1*" : "*--ntasks=2* ]]
    placed "node1 $FIRST" "node2 $FIRST" "node2 $SECOND"
}

@test "a rank's threads get CPUs that Slurm allocated to other tasks" {
    recall threads
    same "$(grep ^rank <<<"$output" | sort)" "$(printf '%s of 1\n' "rank "{0,1}" thread "{"0 on $FIRST","1 on $SECOND"})"
}

@test "a : b, -e, --mpiopts and arguments work under srun" {
    recall parts
    same "$(grep -o '[0-9]: .*' <<<"$output" | sort)" $'0: a b\n1: [][:][$V]\n2: [][:][$V]'
}

@test "more ranks than the allocation has CPUs are refused" {
    recall too-many 1
    contains "$stderr" '5 ranks need 5 CPUs, but 2 hosts have 4 CPUs'
    [ ! -e ran ]
}

@test "a rank's failure is the job's status, and a signal ends every rank" {
    recall failure 43
    contains "$output" 'Region calls,CTR,1,1'
    recall signal 143
    recall survivors
}

@test "a login node outside the allocation runs no rank" {
    recall elsewhere
    placed "node2 $FIRST" "node2 $SECOND"
}

@test "without an allocation, srun makes one" {
    recall outside
    placed "node1 $FIRST" "node2 $FIRST"
    contains "$stderr" 'use salloc or sbatch'
}

@test "a second step merges each host's ranks" {
    recall tree
    contains "$output" 'Region calls STAT,CTR,3,1,1,1'
    same "$(grep -c 'has merged node' <<<"$stderr")" 2
}

@test "a batch job gets one merged table" {
    recall batch
    [[ $output =~ node1:0:[0-9]+,node1:1:[0-9]+,node2:2:[0-9]+ ]]
    near "$(csv_value 'PAGE_FAULTS STAT' 3 <<<"$output")" 6000 5
}
