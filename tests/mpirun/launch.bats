#!/usr/bin/env bats
# Debian's Open MPI and MPICH on this host.
# shellcheck disable=SC2154,SC2016
load ../support/common
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && compile_where
}

setup() {
    needs_two_cpus
    enter_empty_folder
}

@test "an MPI program gets the launcher of its own MPI, and the planned CPUs" {
    local mpi planned
    planned=$(likwid-mpirun --dry-run -O -np 2 true | awk -F, 'NR > 1 { print $1 "/2", $3 }')
    for mpi in openmpi mpich; do
        run -0 --separate-stderr likwid-mpirun -np 2 "$BATS_FILE_TMPDIR/where.$mpi"
        same "$(sort <<<"$output" | cut -d' ' -f2,6-)" "$planned"
        run -0 --separate-stderr likwid-mpirun -np 2 env A=b "$BATS_FILE_TMPDIR/where.$mpi"
        same "$(sort <<<"$output" | cut -d' ' -f2,6-)" "$planned"
    done
    same "$(ls -A)" ''
}

@test "ranks that do not form one world are an error, also behind a script that hides it" {
    local group
    printf '#!/bin/sh\n"$@"; sleep 100\n' >script && chmod +x script
    ln -s "$BATS_FILE_TMPDIR"/where.* .
    for group in '' CLOCK; do
        run -1 likwid-mpirun -mpi openmpi ${group:+-g $group} -np 2 ./script sh -c ./where.mpich
        contains "$output" 'did not form one MPI world'
        contains "$output" 'give -mpi mpich'
    done
    run -1 likwid-mpirun -mpi mpich -np 2 ./where.openmpi
    contains "$output" 'give -mpi openmpi'
}

@test "the check of the world lets a sound job be, and the profiler see MPI_Init" {
    local mpi
    ln -s "$BATS_FILE_TMPDIR"/where.* .
    for mpi in openmpi mpich; do
        run -0 likwid-mpirun -mpi $mpi -np 2 sh -c "exec tau_exec ./where.$mpi"
        contains "$output" 'rank 1/2'
        grep '^"MPI_Init' profile.1.0.0
    done
}

@test "arguments, variables and stdin arrive byte for byte" {
    local mpi words=('a b' '' '$HOME' '*' "it's" --help -g : -- %41 $'two\nlines' $'\xff')
    export COPIED='x "y"'
    for mpi in openmpi mpich; do
        echo input | likwid-mpirun -mpi $mpi -np 1 -e 'SET=/a.b=c d' -e COPIED \
            env -- sh -c 'printf "[%s]\n" "$SET" "$COPIED" "$(cat)" "$@"' sh "${words[@]}" >got
        printf '[%s]\n' '/a.b=c d' "$COPIED" input "${words[@]}" | cmp - got
    done
}

@test "a : b starts both programs, and --mpiopts reaches the launcher" {
    run -0 likwid-mpirun -mpi openmpi --mpiopts --tag-output -np 1 echo a : -np 1 echo b
    same "$(sort <<<"$output" | cut -d, -f2)" $'0]<stdout>:a\n1]<stdout>:b'
    run -0 likwid-mpirun -mpi mvapich2 --mpiopts "-l -genv V 'x y'" -np 1 printenv V : -n 1 echo b
    same "$(sort <<<"$output")" $'[0] x y\n[1] b'
}

@test "-t sets the OpenMP threads, unless they are set" {
    same "$(likwid-mpirun -mpi mpich -np 1 -t 2 sh -c 'echo $OMP_NUM_THREADS; env -u OMP_NUM_THREADS nproc')" $'2\n2'
    run -0 --separate-stderr likwid-mpirun -mpi mpich -np 1 -t 2 -e OMP_NUM_THREADS=1 printenv OMP_NUM_THREADS
    same "$output" 1
    contains "$stderr" 'uses only 1 of its 2 CPUs'
}

@test "the exit status is that of the rank that failed" {
    run -43 likwid-mpirun -mpi mpich -np 1 true : -np 1 sh -c 'exit 43'
    run -43 likwid-mpirun -mpi openmpi -np 1 true : -np 1 sh -c 'exit 43'
    # The library that is preloaded may bring a sanitizer's handler with it.
    export ASAN_OPTIONS=${ASAN_OPTIONS:-}:handle_segv=0
    run -139 likwid-mpirun -mpi mpich -np 1 sh -c 'sleep 60; touch survived' : -np 1 sh -c 'ulimit -c 0; kill -SEGV $$'
    contains "$output" 'rank 1 on '
    [ ! -e survived ]
}

@test "a rank that cannot start does not leave the others waiting in MPI_Init" {
    echo '#!/nonexistent' >script && chmod +x script
    run -127 timeout 60 likwid-mpirun -np 1 "$BATS_FILE_TMPDIR/where.mpich" : -np 1 ./script
    contains "$output" 'cannot run the interpreter'
    run -127 timeout 60 likwid-mpirun -g CLOCK -np 1 "$BATS_FILE_TMPDIR/where.mpich" : -np 1 ./script
}

@test "what cannot run is refused in one line before anything starts" {
    touch plain
    run -127 likwid-mpirun -np 1 touch ran : -np 1 ./missing
    [ "${#lines[@]}" -eq 1 ]
    run -126 likwid-mpirun -np 1 ./plain
    run -1 likwid-mpirun -np 1 -g NO_SUCH touch ran
    contains "$output" NO_SUCH
    run -1 likwid-mpirun -np 1 -g CLOCK -o missing/r.csv touch ran
    run -1 likwid-mpirun -np 1 --launcher ./missing touch ran
    run -1 env PATH=/nonexistent "$INSTALLED/bin/likwid-mpirun" -np 1 /bin/touch ran
    contains "$output" 'PATH has no launcher'
    run -1 taskset -c "$(likwid-pin -c N -p | cut -d, -f1)" likwid-mpirun -np 2 -nperdomain S:2 -g CLOCK touch ran
    contains "$output" 'need 2 CPUs in domain S'
    [ ! -e ran ]
}

@test "a signal ends every rank" {
    local trial mpi signal status job rank
    for trial in 'openmpi TERM 143' 'mpich INT 130' 'mpich TERM 143' 'mpich KILL 137'; do
        read -r mpi signal status <<<"$trial"
        rm -f pids
        likwid-mpirun -mpi "$mpi" -np 2 sh -c 'echo $$ >>pids; exec sleep 100' 3>&- &
        job=$!
        await awk 'END { exit NR < 2 }' pids 2>/dev/null
        kill "-$signal" $job
        exits_with "$status" wait $job
        while read -r rank; do await is_gone "$rank"; done <pids
    done
}

@test "an ordinary user measures a job from a folder with an odd name" {
    mkdir "it's \$a %41" && cd "it's \$a %41"
    run -0 --separate-stderr as_ordinary_user likwid-mpirun -np 2 -g CLOCK -O sleep 0.05
    between "$(csv_value 'Runtime (RDTSC) [s]' 3 <<<"$output")" 0.05 100
    same "$(ls -A)" ''
}
