# MPI jobs in scripts, and calls whose communicator or site is unusual.
# bats file_tags=nosan
load waits

setup_file() {
    for mpi in openmpi mpich; do compile_mpi "$mpi" "shapes.$mpi" shapes.c -O2 -fopenmp; done
}

# site CALL COLUMN: of the call's row in the table of call sites in `waits`.
site() { cells <waits | awk -F'|' -v call="^$1 " -v at="$2" 'NF == 6 && $1 ~ call { print $at }'; }

# causes CALL: the waiting ranks, the late rank and the call that it came to, of each long wait.
causes() {
    cells <waits | awk -F'|' -v call="^$1 " '
        NF == 8 && $2 ~ call && $3 > 0.2 { split($7, words, " "); print $1, $6, words[1] }' |
        sort | xargs
}

gate() { likwid-report --compare "$1" "$2" --fail-above 1e9%; }

@test "the gate judges the process that called MPI_Init, though its script ends well" {
    for ending in well fail kill; do
        PROFILEDIR=$ending launch openmpi -np 2 tau_exec bash -c "shapes.openmpi $ending; echo done"
    done
    run -0 gate well well
    run -1 gate well fail
    contains "$output" "exit status 3"
    run -1 gate well kill
    contains "$output" "did not exit normally"
    cp -a well gone
    rm gone/profile.1.[1-9]*
    run -1 gate well gone
    contains "$output" "ranks are missing"
}

@test "the gate follows such a process through exec" {
    job() { PROFILEDIR=$1 launch openmpi -np 2 tau_exec bash -c "shapes.openmpi 'exec=$2'; true"; }
    job well true
    run -0 gate well well
    job failed "exit 5"
    job lost "exec env -u LD_PRELOAD false"
    job killed "kill -KILL \$\$"
    for case in "failed:exit status 5" "lost:its end after exec is unknown" \
        "killed:did not exit normally"; do
        run -1 gate well "${case%%:*}"
        contains "$output" "${case#*:}"
    done
}

@test "the gate misses no rank of any job of a run" {
    job="mpirun.openmpi --oversubscribe --bind-to none shapes.openmpi well"
    PROFILEDIR=whole tau_exec bash -c "${job/ / -np 2 }; ${job/ / -np 2 }; ${job/ / -np 3 }; true"
    run -0 gate whole whole
    mapfile -t files < <(grep -l "MPI Size" whole/profile.*.0)
    equal ${#files[@]} 7
    for file in "${files[@]}"; do
        rm -rf part && cp -a whole part
        rm "part/$(basename "$file" .0)".*
        run -1 gate whole part
        contains "$output" "ranks are missing"
    done
}

@test "a wait on an intercommunicator is measured, for a late rank of either side" {
    for mpi in openmpi mpich; do
        launch "$mpi" -np 2 tau_exec "shapes.$mpi" sides
        pprof -w >waits
        between "$(site MPI_Allreduce 4)" 0.25 0.8
        equal "$(site MPI_Allreduce 5) $(causes MPI_Allreduce)" "measured 0 1 MPI_Allreduce"
        launch "$mpi" -np 3 tau_exec "shapes.$mpi" sides
        pprof -w >waits
        between "$(site MPI_Allreduce 4)" 0.5 1.6
        equal "$(causes MPI_Allreduce)" "0-1 2 MPI_Allreduce"
    done
}

@test "so is one in MPI_Intercomm_merge, and on the communicator that it makes" {
    for mpi in openmpi mpich; do
        launch "$mpi" -np 2 tau_exec "shapes.$mpi" merging
        pprof -w >waits
        between "$(site MPI_Intercomm_merge 4)" 0.25 0.8
        equal "$(causes MPI_Intercomm_merge)" "0 1 MPI_Intercomm_merge"
        launch "$mpi" -np 3 tau_exec "shapes.$mpi" merged
        pprof -w >waits
        equal "$(site MPI_Allreduce 5) $(causes MPI_Allreduce)" "measured 0-1 2 MPI_Allreduce"
    done
}

@test "the waits of jobs that ran in turn add up, and each keeps its own late call" {
    export -f launch
    for mpi in openmpi mpich; do
        job="launch $mpi -np 2 shapes.$mpi"
        tau_exec bash -c "$job barrier; $job sides; $job barrier; true"
        for reader in 'pprof -w' 'likwid-report .'; do
            $reader >waits 2>notes
            equal "$(site MPI_Barrier 2)" 4
            between "$(site MPI_Barrier 4)" 0.55 1.6
            equal "$(causes MPI_Barrier), $(causes MPI_Allreduce)" \
                "0 1 MPI_Barrier, 0 1 MPI_Allreduce"
            omits "at the same time" cat waits notes
        done
    done
}

@test "the samples of two jobs are never matched with each other" {
    export -f launch
    # shellcheck disable=SC2016
    echo 'PMI_PORT=$OMPI_COMM_WORLD_RANK exec shapes.openmpi barrier' >apart
    tau_exec bash -c 'launch openmpi -np 2 sh apart; launch openmpi -np 2 sh apart; true'
    pprof -w >waits
    equal "$(site MPI_Barrier 2) $(site MPI_Barrier 5 | cut -d, -f1)" "4 estimate"
    between "$(site MPI_Barrier 4)" 0.55 1.6
}

@test "a rank's forked child is no rank, and does not repeat its waits" {
    launch openmpi -np 2 tau_exec shapes.openmpi barrier fork
    run -0 gate . .
    pprof -w >waits
    equal "$(site MPI_Barrier 2) $(causes MPI_Barrier)" "2 0 1 MPI_Barrier"
}

@test "a call that ends a parallel region keeps its wait, and has no site in our code" {
    TAU_CALLSITE=1 launch openmpi -np 2 tau_exec shapes.openmpi region
    pprof -w >waits
    [[ $(site MPI_Barrier 1) =~ ^MPI_Barrier\ (in\ an\ unknown\ routine|at\ shapes.c:) ]]
    between "$(site MPI_Barrier 4)" 0.25 0.8
    omits gomp.c cat profile.0.0.0
}
