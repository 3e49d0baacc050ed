# Who waited for whom in MPI, against what the programs have timed themselves.
load waits

setup_file() {
    for mpi in openmpi mpich; do compile_mpi "$mpi" "late.$mpi" late.c; done
    TAU_CC=mpicc.openmpi build tau_cc.sh built late.c -O1 -g -w
}

MESSAGES=(receive reversed several overtaken probe persistent)
COLLECTIVES=(all subset broadcast gather overlapped)

check_measured() {
    for scene in "${MESSAGES[@]}"; do check_scene "$scene" measured 'late sender' "$1"; done
    for scene in "${COLLECTIVES[@]}"; do check_scene "$scene" measured 'late arrival' "$1"; done
    between "$(site_cell transfer 3)" 0.001 100
    equal "$(site_cell transfer 4) $(site_cell transfer 5)" "0 measured"
}

line_of() { grep -n "[!/] $2\$" "$PROGRAMS/$1" | cut -d: -f1; }

# sites CALL: the lines of its call sites in rank 0's profile, each with its calls.
sites() {
    sed -nE 's/^"\[CALLSITE\] '"$1"'\(\) .*\{([0-9]+),0\}\]" ([0-9]+) .*/\1:\2/p' profile.0.0.0 |
        xargs
}

# bats test_tags=nosan
@test "Open MPI with the compiler wrappers: the late rank, its call and its routine are measured" {
    launch openmpi -np 3 built "${MESSAGES[@]}" transfer "${COLLECTIVES[@]}" >truth
    pprof -w >waits
    check_measured '^in dawdle, after MPI_[A-Za-z_]* at late.c'
}

@test "MPICH under tau_exec, with threads allowed: the same, in likwid-report and on the page" {
    MULTIPLE=1 launch mpich -np 3 tau_exec late.mpich "${MESSAGES[@]}" transfer \
        "${COLLECTIVES[@]}" cancelled >truth
    likwid-report . -o waits.txt
    mv waits.txt waits
    check_measured 'after MPI_[A-Za-z_]* at late.c'
    # The ends no longer number their messages alike.
    equal "$(site_cell cancelled 5 | cut -d, -f1)" estimate
    between "$(site_cell cancelled 4)" 0.1 100

    likwid-report . -o page.html
    read -r _ _ line _ late_line _ < <(grep ^receive truth)
    grep -qF "\"site\":\"MPI_Recv at late.c:$line\",\"kind\":\"late sender\",\"lateRank\":1,$(
        )\"lateSite\":\"MPI_Isend at late.c:$late_line\"" page.html
    run -1 grep -q '"MPI Waits"' page.html
}

# bats test_tags=nosan
@test "ranks that share no memory give estimates, which hold within their errors" {
    # Ranks that seem to have different Hydra proxies do not meet on a board.
    # shellcheck disable=SC2016
    launch openmpi -np 3 sh -c 'PMI_PORT=$OMPI_COMM_WORLD_RANK exec "$@"' - \
        built receive reversed several transfer all subset broadcast >truth
    pprof -w >waits
    for scene in receive reversed; do check_scene $scene estimate 'late sender' 'in dawdle'; done
    for scene in all subset broadcast; do
        check_scene $scene estimate 'late arrival' 'in dawdle'
    done
    equal "$(cells <waits | awk -F'|' 'NF == 8 && $2 ~ /MPI_Waitall/ { print $6, $7, $8 }')" "- - -"
}

# bats test_tags=nosan
@test "a rank that is not measured is no obstacle, and what it hides is not shown as 0" {
    launch openmpi -np 2 tau_exec late.openmpi several all subset : \
        -np 1 late.openmpi several all subset >truth
    pprof -w >waits
    equal "$(site_cell subset 4)" -
    between "$(site_cell subset 6)" 0.1 100
    equal "$(site_cell all 5 | cut -d, -f1)" "at least"
    between "$(site_cell all 6)" 0.2 100
    equal "$(cells <waits | awk -F'|' 'NF != 8 || $2 !~ /MPI_Waitall/ { next }
        $3 > 0.1 { print substr($4, 1, 8), $6, $7 }')" "estimate 2 -"
}

# bats test_tags=nosan
@test "the waits outlast SIGKILL, and no shared memory does" {
    KILLED=1 exits_with 137 launch openmpi -np 3 built receive all >truth 2>errors
    pprof -w >waits
    check_scene receive measured 'late sender' 'in dawdle'
    check_scene all measured 'late arrival' 'in dawdle'
    pids=$(find . -name '*.live' | sed -E 's/.*\+([0-9]+)-.*/\1/' | xargs)
    equal "$(wc -w <<<"$pids")" 3
    equal "$(awk -v pids=" $pids " 'index(pids, " " $5 " ")' /proc/sysvipc/shm)" ""
}

# bats test_tags=nosan
@test "a run file has the waits" {
    timeout 120 likwid-mpirun -mpi mpich -np 3 -oversubscribe -g TIME --functions --save app.run \
        tau_exec late.mpich receive >output
    grep '^receive ' output >truth
    likwid-report app.run >waits
    check_scene receive measured 'late sender' after
    pprof -w app.run >waits
    check_scene receive measured 'late sender' after
}

# bats test_tags=nosan
@test "a run with ever new tags and communicators keeps a profile of bounded size" {
    compile_mpi openmpi endless endless.c
    # shellcheck disable=SC2016
    launch openmpi -np 2 sh -c 'PMI_PORT=$OMPI_COMM_WORLD_RANK exec tau_exec endless 400'
    between "$(wc -c <profile.0.0.0)" 1000 20000
    equal "$(pprof -w | cells | awk -F'|' 'NF == 6 && /^MPI_Allreduce/ { print $2 }')" 800
}

@test "TAU_CALLSITE splits a call's row, keeps its total, and obeys a select file" {
    printf 'BEGIN_EXCLUDE_LIST\nMPI_Comm_split#\nEND_EXCLUDE_LIST\n' >select
    TAU_SELECT_FILE=select TAU_CALLSITE=1 launch mpich -np 3 tau_exec late.mpich reversed >truth
    read -r _ _ line _ <truth
    equal "$(sites MPI_Wait)" "$line:3 $((line + 1)):3"
    equal "$(calls 'MPI_Wait()  ') $(group '[CALLSITE] MPI_Comm_rank()   [@] main')" "6 MPI"
    omits MPI_Comm_split rows
    adds_up
}

# bats test_tags=nosan
@test "a site is the user's line in Fortran's three bindings and in C++, with both MPIs" {
    export TAU_CALLSITE=1
    for mpi in openmpi mpich; do
        for binding in 77 90 2008; do
            echo "$mpi $binding"
            "mpif90.$mpi" -g -w -DBINDING="$binding" -o late "$PROGRAMS/late.F90"
            launch "$mpi" -np 2 tau_exec ./late
            equal "$(sites MPI_Barrier)" "$(line_of late.F90 first):3 $(line_of late.F90 second):3"
            equal "$(pprof -w | cells | awk -F'|' 'NF == 8 && /MPI_Recv/ { print $2, $6, $7; exit }')" \
                "MPI_Recv at late.F90:$(line_of late.F90 waits) 1 $(
                )MPI_Send at late.F90:$(line_of late.F90 late)"
        done
        "mpicxx.$mpi" -g -w -o bindings "$PROGRAMS/bindings.cpp"
        launch "$mpi" -np 1 tau_exec ./bindings
        equal "$(sites MPI_Barrier)" \
            "$(line_of bindings.cpp first):1 $(line_of bindings.cpp second):1"
    done
}

@test "pprof -w says so if there are no waits" {
    tau_exec true
    run -1 pprof -w
    contains "$output" "no MPI waits"
}
