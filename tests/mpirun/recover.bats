#!/usr/bin/env bats
# Jobs whose processes are killed, or whose folder is full.
# shellcheck disable=SC2154,SC2016
load ../support/common
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && compile_regions
}

setup() {
    needs_two_cpus
    enter_empty_folder && ln -s "$BATS_FILE_TMPDIR/regions" .
}

JOB=(likwid-mpirun -mpi mpich -np 2 -g CLOCK -m -O)
TWO_AND_ONE=(./regions '*:run:work' 0:run:work 0:tell:0 1:tell:1 '*:hang')

needs_namespaces() {
    unshare -rmpf --mount-proc true || skip "no user namespaces"
}

# kill_all OPTION...: the end of a namespace kills all its processes at once, and clears its /dev/shm.
kill_all() {
    rm -f 0 1
    unshare -rmpf --mount-proc bash -c "$(declare -f await)"'
        mount -t tmpfs none /dev/shm; "$@" & await test -e 0 -a -e 1' bash "${JOB[@]}" "$@" "${TWO_AND_ONE[@]}"
}

@test "when all is killed, the finished regions are in the working directory, and fail the gate" {
    needs_namespaces
    kill_all
    run -0 --separate-stderr likwid-mpirun --recover . -O --save r.run
    contains "$output" 'Region calls,CTR,2,1'
    contains "$stderr" 'ranks 0-1: killed or still running'
    run -1 likwid-report --compare r.run r.run --fail-above 5%
}

@test "--record-dir takes the job's folder, and --recover reads the latest job in it" {
    needs_namespaces
    kill_all --record-dir 'a b/c'
    local earlier
    earlier=$(echo "$PWD"/a\ b/c/likwid-mpirun-*)
    TWO_AND_ONE=(./regions '*:run:later' 0:tell:0 1:tell:1 '*:hang')
    kill_all --record-dir 'a b/c'
    omits likwid-mpirun- ls
    run -0 --separate-stderr likwid-mpirun --recover 'a b/c' -O
    contains "$output" 'Region later'
    lacks "$output" 'Region work'
    contains "$stderr" "--recover $earlier"
    "${JOB[@]}" --record-dir tidy ./regions '*:run:work'
    same "$(ls -A tidy)" ''
    run -1 "${JOB[@]}" --record-dir 0/below touch ran
    [ ! -e ran ]
}

@test "a rank whose tool is killed loses no finished region" {
    run -137 --separate-stderr "${JOB[@]}" ./regions '*:run:work' 1:run:work 0:tell:0 1:await:0 1:orphan
    contains "$output" 'Region calls,CTR,1,2'
    contains "$stderr" 'rank 1: killed or still running'
    run -0 --separate-stderr sh -c "${stderr##*merge them again: } -O"
    contains "$output" 'Region calls,CTR,1,2'
}

@test "a launcher that is killed is named, and the ranks' regions are reported" {
    "${JOB[@]}" "${TWO_AND_ONE[@]}" >out 2>err 3>&- &
    await test -e 0 -a -e 1
    kill -KILL "$(pgrep -P $! 'mpiexec|mpirun\.')"
    exits_with 137 wait $!
    grep 'Region calls,CTR,2,1' out
    grep 'the launcher .* died of a signal' err
}

@test "a launcher that starts no rank is noticed, and leaves no folder" {
    run -1 "${JOB[@]}" --launcher true ./regions
    contains "$output" 'the launcher has ended, but no rank has delivered a result'
    run -1 likwid-mpirun -mpi mpich -np 1 --launcher false ./regions
    contains "$output" 'false ended with status 1'
    same "$(ls -A)" regions
}

@test "a folder that is full, or fills up, still gives the tables" {
    needs_namespaces
    mkdir small tmp
    TMPDIR=$PWD/tmp run -0 --separate-stderr unshare -rm sh -c 'mount -t tmpfs -o size=16k none small &&
        cd small && ! cat /dev/zero >fill 2>/dev/null && "$@"' sh "${JOB[@]}" ../regions '*:run:work'
    contains "$output" 'Region calls,CTR,1,1'
    contains "$stderr" 'the working directory is full'
    TMPDIR=$PWD/tmp run -0 --separate-stderr unshare -rm sh -c 'mount -t tmpfs -o size=40m none small &&
        mount -t tmpfs none /dev/shm && cd small && "$@" && ls -A . /dev/shm | xargs' sh \
        likwid-mpirun -mpi mpich -np 1 -g CLOCK -O sh -c '! cat /dev/zero >fill'
    contains "$output" 'Runtime (RDTSC) [s]'
    same "${lines[-1]}" '.: fill /dev/shm:'
    same "$(ls -A tmp)" ''
}

@test "a rank that ran no region is named" {
    run -0 --separate-stderr "${JOB[@]}" ./regions 0:run:work
    contains "$stderr" 'rank 1: ran no region'
    lacks "$stderr" 'the program set'
}
