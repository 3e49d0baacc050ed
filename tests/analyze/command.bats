#!/usr/bin/env bats
# likwid-analyze as a command: its launches, files and failures.
# shellcheck disable=SC2016,SC2154
load analyze

setup_file() {
    build system system.c
    build static loops.c -static
    build bare loops.c -g0 -fno-tree-vectorize
    COMPILER=mpicc.openmpi build ranks.openmpi ranks.c
    COMPILER=mpicc.mpich build ranks.mpich ranks.c
    export OMPI_MCA_rmaps_base_oversubscribe=1
}

await() {
    for _ in {1..600}; do
        if "$@"; then return; fi
        sleep 0.05
    done
    return 1
}

has_no_workspace() { [ -z "$(find . -name '.likwid-analyze-*')" ]; }

# gives_one_verdict STATUS COMMAND...: for the two ranks of the program "ranks".
gives_one_verdict() {
    rm -f verdict.json
    run "-$1" --separate-stderr timeout 120 "${@:2}"
    await test -e verdict.json
    same "$(grep -c '^Verdict on' <<<"$stderr")" 1
    same "$(grep '^rank' <<<"$output" | sort | xargs)" "rank 0 rank 1"
    same "$(verdict .ranks)" 2
    await has_no_workspace
}

@test "the program's input, output and exit status pass through, and it leaves nothing" {
    run -7 --separate-stderr likwid-analyze sh -c 'cat; echo "$1" >&2; exit 7' sh 'a "b' <<<typed
    same "$output" typed
    contains "$stderr" $'a "b\n'
    contains "$stderr" "too short to judge"
    has_no_workspace
    run -127 likwid-analyze no-such-program
    contains "$output" "command not found"
    same "$(find . -mindepth 1 ! -name 'separate-stderr-*')" ""
}

@test "it does not change the program's pinning" {
    for wrapper in env "taskset -c $(likwid-pin -p -c N:0)" "likwid-pin -q -c N:0"; do
        same "$($wrapper likwid-analyze grep Cpus_allowed_list /proc/self/status 2>/dev/null)" \
            "$($wrapper grep Cpus_allowed_list /proc/self/status)"
    done
}

@test "bad options are refused before the program runs" {
    for options in "-o x.csv" "-o missing/x.txt" "--save missing/x" "--skip soon" "--source" \
        "--ceilings missing" "-o x.txt --save x.txt" --recover; do
        # shellcheck disable=SC2086
        run -1 likwid-analyze $options touch ran
        [[ $output == "likwid-analyze: "* && $output != *$'\n'* ]]
    done
    run -1 likwid-analyze mpirun.openmpi -np 2 no-such-program
    contains "$output" "is a program"
    run -1 likwid-analyze --save "$BATS_FILE_TMPDIR/system" "$BATS_FILE_TMPDIR/system"
    run -1 likwid-analyze --recover
    run -1 likwid-mpirun --analyze -g CLOCK -np 1 touch ran
    same "$(ls -A)" ""
}

@test "the verdict fits a screen, and a stored run gives the same in each format" {
    analyze -o verdict.txt -o verdict.html --save app.run system store --token=hunter2
    between "$(wc -l <verdict.out)" 5 26
    between "$(grep -v '^likwid-analyze:\|^   More:' verdict.out | wc -L)" 40 79
    likwid-report --findings app.run -o again.json
    cmp verdict.json again.json
    likwid-report --findings app.run | cmp - verdict.txt
    grep -q '"verdict":{' verdict.html
    run -1 grep -l hunter2 verdict.* app.run
    likwid-report app.run | grep -q store
}

@test "without -g it names the routine, and says how to get the line" {
    analyze bare
    same "$(first kind) $(first routine) $(first file) $(first line)" "scalar-loop multiply null null"
    contains "$(verdict '.not_checked[].why')" "with -g"
}

# bats test_tags=nosan
@test "a static program runs, and gets what can be said" {
    analyze static
    contains "$(verdict '.not_checked[].why')" statically
}

@test "a killed program keeps its verdict, even if likwid-analyze is killed with it" {
    run -137 likwid-analyze -o verdict.json system killed
    between "$(verdict '.time.compute * .seconds')" 0.3 0.7
    contains "$(verdict '.not_checked[].why')" killed
    rm verdict.json
    run -137 setsid -w likwid-analyze -o verdict.json system killed with-its-group
    await has_no_workspace
    between "$(verdict '.time.compute * .seconds')" 0.3 0.7
    # Nobody may have seen the terminal, so the records stay.
    run -137 setsid -w likwid-analyze system killed with-its-group
    contains "$output" --recover
    likwid-analyze --recover -o recovered.json
    between "$(verdict '.time.compute * .seconds' recovered.json)" 0.3 0.7
    has_no_workspace
}

@test "SIGTERM ends the program, and still gives the verdict" {
    likwid-analyze -o verdict.json sh -c 'touch started; exec sleep 100' 2>/dev/null &
    await test -e started
    kill $!
    exits_with 143 wait $!
    same "$(verdict .ranks)" 1
}

# bats test_tags=nosan
@test "a job gives one verdict, however it is launched" {
    for mpi in openmpi mpich; do
        gives_one_verdict 0 mpirun.$mpi -np 2 likwid-analyze -o verdict.json ranks.$mpi
        gives_one_verdict 0 likwid-analyze -o verdict.json mpirun.$mpi -np 1 ranks.$mpi : -np 1 ranks.$mpi
        gives_one_verdict 0 likwid-analyze -o verdict.json sh -c "mpirun.$mpi -np 2 ranks.$mpi; true"
        gives_one_verdict 0 likwid-mpirun --oversubscribe -np 2 --analyze -o verdict.json ranks.$mpi
    done
    # "node" and "time" are commands too.
    touch node time && chmod +x node time && PATH=$PATH:$PWD
    gives_one_verdict 0 likwid-analyze -o verdict.json mpirun.openmpi --map-by node --mca unused time -np 2 ranks.openmpi
    gives_one_verdict 3 mpirun.openmpi -np 2 likwid-analyze -o verdict.json ranks.openmpi fails
}

# bats test_tags=nosan
@test "a job with a killed rank ends, and keeps its verdict" {
    for mpi in openmpi mpich; do
        rm -f verdict.json
        run ! timeout 120 mpirun.$mpi -np 2 likwid-analyze -o verdict.json ranks.$mpi killed
        [ "$status" != 124 ]
        await has_no_workspace
        same "$(verdict .ranks)" 2
        contains "$(verdict '.not_checked[].why')" killed
    done
}

# bats test_tags=nosan
@test "two jobs at once in one folder keep apart" {
    mpirun.mpich -np 2 likwid-analyze -o even.json ranks.mpich &
    mpirun.mpich -np 2 likwid-analyze -o uneven.json ranks.mpich uneven
    wait $!
    omits extra verdict '.loops[].routine, .findings[].routine' even.json
    contains "$(verdict '.loops[].routine, .findings[].routine' uneven.json)" extra
    same "$(verdict .ranks even.json) $(verdict .ranks uneven.json)" "2 2"
}
