#!/usr/bin/env bats
# Plans, through --dry-run. The expected CPUs are those that LIKWID 5.5.1 gives.
# shellcheck disable=SC2154,SC2030,SC2031
load ../support/common
load helpers

setup() {
    enter_empty_folder
    export HWLOC_SYNTHETIC='pack:2 [numa] l3:1 core:4 pu:2(indexes=2*8:1*2)'
    printf 'a\nb\n' >two
}

# machine SOCKETS CORES
machine() { export HWLOC_SYNTHETIC="pack:$1 [numa] l3:1 core:$2 pu:1"; }

plan() { likwid-mpirun --dry-run -O "$@" true 2>notes | tail -n +2; }

# gives EXPECTED OPTION...: the CPUs of each rank.
gives() { same "$(plan "${@:2}" | cut -d, -f3 | paste -sd';')" "$1"; }

# shares EXPECTED OPTION...: the ranks of each host.
shares() { same "$(plan "${@:2}" | cut -d, -f2 | uniq -c | awk '{ print $2 ":" $1 }' | xargs)" "$1"; }

# mock_srun VERSION: one answer serves both --version and --mpi=list.
mock_srun() { printf '#!/bin/sh\necho slurm %s pmi2 pmix\n' "$1" >srun && chmod +x srun; }

# site_default PLUG-IN: as scontrol prints it.
site_default() { printf '#!/bin/sh\necho "MpiDefault              = %s"\n' "$1" >scontrol && chmod +x scontrol; }

# refuses TEXT OPTION...
refuses() {
    run -1 --separate-stderr likwid-mpirun --dry-run "${@:2}" true
    same "$output" ''
    contains "${stderr_lines[-1]}" "$1"
}

@test "-np, -nperdomain, -t, -dist and -pin on one host" {
    gives '0;1;2;3' -np 4
    gives '0;1;4;5' -nperdomain S:2
    gives '0;1' -np 2 -nperdomain S:2
    gives '0 1;2 3' -np 2 -t 2
    gives '0 8;1 9' -np 2 -t 2:close
    gives '0 1 2 3;4 5 6 7' -nperdomain S:1 -t 4
    gives '0 1;2 3;4 5;6 7' -nperdomain M:2:2
    gives '0;2;4;6' -np 4 -dist 2
    gives '0 1;4 5' -np 2 -t 2 -dist 4
    gives '0 1;4 5' -pin S0:0-1_S1:0-1
    gives '0 1;4 5' -pin S0:0-1_S1:0-1 -nperdomain S:4 -t 3
}

@test "ranks fill domain after domain, then the next host" {
    machine 2 14
    same "$(plan -np 32 -nperdomain S:8 -hostfile two | cut -d, -f3 | xargs)" "$(echo {0..7} {14..21} {0..7} {14..21})"
    shares 'a:28 b:28' -np 56 -nperdomain S:14 -hostfile two
    shares 'a:28 b:28' -nperdomain S:14 -hostfile two
    shares 'a:28' -np 28 -nperdomain S:14 -hostfile two
    machine 4 14
    gives "$(seq -s';' 0 55)" -np 56 -nperdomain S:14
}

@test "uneven counts and a partly filled last host keep every rank" {
    machine 2 14
    shares 'a:28 b:4' -np 32 -nperdomain S:14 -hostfile two
    same "$(plan -np 5 -hostfile two | xargs)" '0,a,0 1,a,1 2,a,2 3,b,0 4,b,1'
    same "$(plan -np 3 -pin 0_7 -hostfile two | xargs)" '0,a,0 1,a,7 2,b,0'
    printf 'a slots=1\nb slots=8\n' >unequal
    shares 'a:1 b:5' -np 6 -hostfile unequal
}

@test "threads and -d do not change the ranks" {
    printf 'a slots=4\nb slots=4\n' >four
    shares 'a:2 b:2' -np 4 -t 2 -hostfile four
    shares 'a:2 b:2' -np 4 -t 2 -d -hostfile four
}

@test "the programs of a : b share one plan" {
    gives '0;1;2' -np 2 true : -np 1
    refuses "each needs its own -np" -nperdomain S:1 true : -np 1
    refuses "after ':' only -np" -np 1 true : -np 1 -t 2
}

@test "a job that does not fit is refused with what it needs and what there is" {
    machine 2 8
    refuses '32 ranks are asked for, but -nperdomain places only 16 on the 1 host' -np 32 -nperdomain S:8
    refuses '17 ranks need 17 CPUs, but 1 host has 16 CPUs' -np 17
    refuses 'need 10 CPUs in domain S0, which has 8' -nperdomain S:5:2
    refuses 'two ranks would share CPU 1' -pin 0-1_1-2
    refuses 'CPU 99' -pin 0_99
    echo 'a slots=4' >small
    refuses 'a is to run 16 ranks, but offers 4 slots' -nperdomain S:8 -hostfile small
    refuses 'slots for 4' -np 5 -hostfile small
}

@test "--oversubscribe lets ranks share CPUs" {
    machine 1 2
    gives '0;1;0;1;0' -np 5 --oversubscribe
    gives '0;0' -pin 0_0 --oversubscribe
    gives '0;1;0' -nperdomain S:3 --oversubscribe
    shares 'a:4 b:3' -np 7 -hostfile two --oversubscribe
}

@test "bad options get one line" {
    refuses 'say how many ranks' -t 2
    refuses '-np' -np 0
    refuses 'the type being N, S, D, C or M' -nperdomain X:2
    refuses 'close or spread' -np 1 -t 2:wide
    refuses 'a part is empty' -pin 0__1
    refuses '-m needs a group' -np 1 -m
    refuses 'expected openmpi' -np 1 -mpi lam
    refuses 'not a hexadecimal' -np 1 -s xyz
    refuses 'has no name' -np 1 -e =1
    refuses 'missing' -np 1 -hostfile missing
    : >empty
    refuses 'names no host' -np 1 -hostfile empty
    [ "${#stderr_lines[@]}" -eq 1 ]
}

@test "hosts come from PBS, LoadLeveler and LSF" {
    printf '%s\n' a a a b >slots
    PBS_NODEFILE=slots shares 'a:3 b:1' -np 4
    LOADL_HOSTFILE=slots shares 'a:3 b:1' -np 4
    LSB_MCPU_HOSTS='a 3 b 1' shares 'a:3 b:1' -np 4
    LSB_HOSTS='a a a b' shares 'a:3 b:1' -np 4
    PBS_NODEFILE=slots refuses 'slots for 4' -np 5
    PBS_NODEFILE=slots shares 'a:2 b:2' -np 4 -hostfile two
    LSB_MCPU_HOSTS='a 3 b' refuses LSB_MCPU_HOSTS -np 1
}

@test "hosts, tasks and CPUs come from Slurm" {
    export SLURM_JOB_ID=7 SLURM_NODELIST='n[01-03]' SLURM_TASKS_PER_NODE='3(x2),1'
    shares 'n01:3 n02:3 n03:1' -np 7 -g CLOCK
    shares 'n01:3 n02:3 n03:3' -np 9
    export SLURM_JOB_CPUS_PER_NODE='4(x2),1'
    shares 'n01:4 n02:4 n03:1' -np 9
    shares 'n01:2 n02:2' -np 4 -t 2
    refuses '10 ranks need 10 CPUs, but 3 hosts have 9 CPUs' -np 10
    refuses 'n03 needs 4 CPUs for 4 ranks, but Slurm allocated 1 there' -nperdomain S:2
    SLURM_TASKS_PER_NODE='3(x9)' refuses 'is not a count for each' -np 1
}

@test "srun gets one step wherever a distribution of its own gives the counts" {
    export SLURM_JOB_ID=7 SLURM_NODELIST='n[1-3]' SLURM_JOB_CPUS_PER_NODE='8(x3)'
    mock_srun 22.05.8
    step() { likwid-mpirun --dry-run --launcher ./srun "$@" true | grep -o -- '--distribution=[^ ]*' | cut -d= -f2- | xargs; }
    same "$(step -np 9 -nperdomain S:2)" plane=4
    same "$(step -np 7)" block,NoPack
    same "$(step -np 6)" block
    same "$(SLURM_JOB_CPUS_PER_NODE=1,8,8 step -np 8)" block,NoPack
}

@test "a heterogeneous step is made only where srun does not hang on it" {
    export SLURM_JOB_ID=7 SLURM_NODELIST='n[1-3]' SLURM_JOB_CPUS_PER_NODE='8(x3)'
    printf 'n1:1\nn2:4\nn3:2\n' >ragged
    local job=(--launcher ./srun -np 7 -hostfile ragged) version
    components() { likwid-mpirun --dry-run "${job[@]}" true | grep -o -- '--ntasks=[0-9]*' | cut -d= -f2 | xargs; }
    for version in 24.05.4 24.05.10 24.11.0 25.05.1; do
        mock_srun $version
        same "$(SLURM_MPI_TYPE=pmix components)" '1 4 2'
        SLURM_MPI_TYPE=pmi2 refuses 'with pmi2 that hangs' "${job[@]}"
    done
    for version in 22.05.8 23.11.10 24.05.3; do
        mock_srun $version
        same "$(SLURM_MPI_TYPE=none components)" '1 4 2'
        SLURM_MPI_TYPE=pmix_v4 refuses 'can hang before Slurm 24.05.4' "${job[@]}"
    done
}

@test "the MPI's own launcher stands in for an srun that would hang, unless srun was asked for" {
    export SLURM_JOB_ID=7 SLURM_NODELIST='n[1-3]' SLURM_JOB_CPUS_PER_NODE='8(x3)' PATH=$PWD:$PATH
    printf 'n1:1\nn2:4\nn3:2\n' >ragged
    mock_srun 22.05.8
    site_default pmi2
    printf '#!/bin/sh\necho HYDRA\n' >mpiexec && chmod +x mpiexec
    run -0 --separate-stderr likwid-mpirun --dry-run -np 7 -hostfile ragged true
    contains "${lines[-1]}" "$PWD/mpiexec -f"
    contains "$stderr" "with pmi2 that hangs; using $PWD/mpiexec instead"
    shares 'n1:1 n2:4 n3:2' -np 7 -hostfile ragged
    refuses 'name the program' -mpi slurm -np 7 -hostfile ragged
    refuses 'name the program' --mpiopts --label -np 7 -hostfile ragged
    SLURM_MPI_TYPE=pmi2 refuses 'name the program' -np 7 -hostfile ragged

    site_default pmix
    printf '#!/bin/sh\necho Open MPI\n' >mpiexec
    run -0 --separate-stderr likwid-mpirun --dry-run -np 7 -hostfile ragged true
    contains "${lines[-1]}" "$PWD/mpiexec --hostfile"
    mock_srun 24.05.4
    run -0 --separate-stderr likwid-mpirun --dry-run -np 7 -hostfile ragged true
    contains "${lines[-1]}" "$PWD/srun --export"
}

@test "srun keeps the site's plug-in, unless the program needs another" {
    export SLURM_JOB_ID=7 SLURM_NODELIST=n1 PATH=$PWD:$PATH
    local trial site program forced
    mock_srun 24.11.1
    compile_where
    printf '#!/bin/sh\nexec ./where.mpich\n' >script && chmod +x script
    for trial in 'none where.openmpi pmix' '(null) where.mpich pmi2' 'pmi2 where.openmpi pmix' \
        'pmix where.mpich pmi2' 'pmix_v4 where.openmpi' 'pmi2 where.mpich' 'cray_shasta where.mpich' \
        'none script' 'pmix script'; do
        read -r site program forced <<<"$trial"
        site_default "$site"
        run -0 --separate-stderr likwid-mpirun --dry-run -np 2 "./$program"
        same "$trial: $(grep -o -- '--mpi=pmi[^ ]*' <<<"$output")" "$trial: ${forced:+--mpi=$forced}"
    done
    I_MPI_PMI_LIBRARY=/lib/libpmix.so omits --mpi=pmi likwid-mpirun --dry-run -np 2 ./where.mpich
    SLURM_MPI_TYPE=pmix omits --mpi=pmi2 likwid-mpirun --dry-run -np 2 ./where.mpich
    omits --mpi=pmi2 likwid-mpirun --dry-run --mpiopts '--mpi pmix' -np 2 ./where.mpich
}

@test "srun does not see the counts that would narrow its step, or clash with its options" {
    export SLURM_JOB_ID=7 SLURM_NODELIST=n1 SLURM_CPUS_PER_TASK=4 SLURM_TRES_PER_TASK=cpu=4
    mock_srun 24.11.1
    run -0 --separate-stderr likwid-mpirun --dry-run --launcher ./srun --mpiopts '-c 4 --label' -np 2 true
    contains "${lines[-1]}" 'env -u SLURM_CPUS_PER_TASK -u SLURM_TRES_PER_TASK '
    contains "${lines[-1]}" '--cpu-bind=none --label /'
    contains "$stderr" '--cpus-per-task has no effect'
    SLURM_TRES_PER_TASK=cpu:4,gres/gpu:1 run -0 likwid-mpirun --dry-run --launcher ./srun -np 2 true
    contains "${lines[-1]}" ' SLURM_TRES_PER_TASK=gres/gpu:1 '
}

@test "a described machine keeps its CPUs, also where hwloc is told that it is this one" {
    HWLOC_THISSYSTEM=1 gives '0 1 2 3 8 9 10 11;4 5 6 7 12 13 14 15' -nperdomain S:1 -t 8
}

@test "--dry-run starts nothing, and says what it assumes" {
    run -0 --separate-stderr likwid-mpirun --dry-run -O -np 2 -t 2 -hostfile two -g CLOCK -o r.json touch ran
    same "$output" $'rank,host,cpus\n0,a,0 1\n1,b,0 1'
    contains "$stderr" 'assumes that every host is like the machine in HWLOC_SYNTHETIC'
    unset HWLOC_SYNTHETIC
    run -0 --separate-stderr likwid-mpirun --dry-run -np 1 -mpi mpich touch ran
    contains "$stderr" 'like this one'
    contains "${lines[-1]}" '-bind-to none -np 1'
    same "$(ls)" two
}

@test "the command does not grow with the job" {
    local mpi
    machine 2 64
    seq -f 'node%g' 800 >many
    same "$(plan -np 100000 -nperdomain S:64 -hostfile many | tail -1)" 99999,node782,31
    for mpi in openmpi mpich intelmpi slurm; do
        between "$(likwid-mpirun --dry-run -mpi $mpi -np 100000 -nperdomain S:64 -hostfile many true |
            grep ^Command | wc -c)" 50 2000
    done
}

@test "command lines from public job scripts" {
    export HWLOC_SYNTHETIC='pack:2 l3:2 [numa] core:32 pu:1' SLURM_JOB_ID=7 SLURM_NODELIST='n[1-5]'
    local frequency=--cpu-freq=2400000-2400000:performance
    shares 'n1:72 n2:8' -mpi slurm --mpiopts $frequency -np 80 -nperdomain N:72 -g MEM_DP
    shares 'n1:104' -mpi slurm -np 104 -nperdomain N:104 -g MEM_DP ./soma -r 42 -t 400
    [ "$(plan -mpi slurm --debug --np 360 -nperdomain N:72 --mpiopts $frequency | wc -l)" = 360 ]
    run -0 likwid-mpirun --dry-run -np 1 -mpiopts '--hint=nomultithread --distribution=block:block' true
    contains "$output" ' --hint=nomultithread --distribution=block:block '
    export SLURM_NODELIST=n1
    shares n1:4 -mpi intelmpi -n 4 -g L3 -m ./spmv crs -mode b
    shares n1:2 --mpi openmpi -np 2 -f -g FLOPS_DP
    shares n1:40 -np 40 -f -g CACHES -m -omp gnu
    shares n1:128 -np 128 -nperdomain N:128 -g FLOPS_DP --
    shares n1:36 -nperdomain S:18 -m -g MEM_DP ./ProfilerBP --opImpl=SumFac -P BP=1
    gives '0 8;64 72' -pin S0:0,8_S1:0,8 -g MEM
    gives "$(seq -s';' 0 15)" -pin "$(seq -s_ 0 15)" -g FLOPS_AVX -m
    gives '0 1;32 33;64 65;96 97' -pin M0:0-1_M1:0-1_M2:0-1_M3:0-1 -g MEM_DP -m -mpi slurm
    gives '0 1;2 3;4 5;6 7' -mpi slurm -np 4 -t 2
    refuses nocpubind -n 2 --nocpubind -t 64 -s 0x0 -g FLOPS_DP
}
