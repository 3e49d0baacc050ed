# Full disks, too few descriptors and crowds: what each command says, and what it leaves behind.
load ../support/common

setup_file() {
    export PASSES=$BATS_FILE_TMPDIR/passes
    compile "$PASSES" "$BATS_TEST_DIRNAME/programs/passes.c" -DLIKWID_PERFMON -llikwid
    COMPILER=tau_cc.sh compile "$PASSES-profiled" "$BATS_TEST_DIRNAME/programs/passes.c" \
        -DLIKWID_PERFMON -llikwid
}

setup() {
    mkdir "$BATS_TEST_TMPDIR"/{tmp,work}
    export TMPDIR=$BATS_TEST_TMPDIR/tmp
    cd "$BATS_TEST_TMPDIR/work" || return
}

# alone COMMAND...: runs it as process 1, with a /dev/shm of its own.
alone() {
    unshare --map-root-user --pid --fork --mount-proc --kill-child \
        sh -c 'mount -t tmpfs none /dev/shm && exec "$@"' - "$@"
}

@test "checking the outputs makes no file that a kill could leave" {
    run -0 alone sh -c 'mkdir /dev/shm/out && cd /dev/shm/out && touch -d @7 . &&
        likwid-perfctr -g TIME -o a.csv --save ../out/a.run stat -c "changed at %Y." .'
    contains "$output" "changed at 7."
}

# on_full_disk COMMAND...: "full" is a folder with no room. What it holds afterwards is printed.
on_full_disk() {
    mkdir -p full
    # shellcheck disable=SC2016
    alone sh -c 'mount -t tmpfs -o size=4k none full && echo >full/ballast && "$@"
        status=$?; echo "left:" $(ls full); exit $status' - "$@"
}

@test "each writer reports a full disk, and leaves no part of a file" {
    likwid-perfctr -g TIME -m --save ok.run "$PASSES" 1
    while read -ra command; do
        run -1 --separate-stderr on_full_disk "${command[@]}" </dev/null
        contains "$stderr" "No space left on device"
        [ "${lines[-1]}" = "left: ballast" ]
    done <<COMMANDS
likwid-topology -o full/out.json
likwid-perfctr -g TIME -m -o full/out.csv $PASSES 1
likwid-perfctr -g TIME -m --save full/out.run $PASSES 1
likwid-mpirun -np 1 -g TIME -m --save full/out.run $PASSES 1
likwid-bench -t load -w N:1kB:1 -i 10 --save full/out.run
likwid-report ok.run -o full/out.html
COMMANDS
}

@test "results that cannot be written to -o come on stdout instead" {
    for tool in likwid-perfctr "likwid-mpirun -np 1"; do
        # shellcheck disable=SC2086
        run -1 on_full_disk $tool -g TIME -m -o full/out.csv "$PASSES" 777
        contains "$output" ,777
    done
}

@test "a profiled program runs on when the disk is full" {
    PROFILEDIR=full run -0 --separate-stderr on_full_disk "$PASSES-profiled" 5
    contains "$stderr" "No space left on device"
    [ "$output" = "left: ballast" ]
}

@test "with any limit on descriptors, the calls are right or there is an error" {
    for limit in {4..12} 64; do
        for tool in likwid-perfctr "likwid-mpirun -np 1"; do
            # shellcheck disable=SC2016,SC2086
            run --separate-stderr alone sh -c '"$@"; status=$?; ls /dev/shm; exit $status' - \
                prlimit --nofile=$limit $tool -g PAGE_FAULTS:SW0 -m -O "$PASSES" 777 3>&- 4>&-
            echo "$tool, $limit descriptors: status $status: ${stderr##*$'\n'}"
            if [ "$status" = 0 ]; then
                contains "$output" ,777
            else
                contains "$stderr" "${tool%% *}: "
            fi
            lacks "$output" corescope-
        done
    done
    [ "$status" = 0 ]
}

@test "50 measurements at once each get their own result" {
    # shellcheck disable=SC2016
    run -0 --separate-stderr alone sh -c 'seq 1001 1050 | xargs -P 50 -I COUNT \
        likwid-perfctr -g PAGE_FAULTS:SW0 -m -o COUNT.csv "$PASSES" COUNT && ls /dev/shm "$TMPDIR"'
    lacks "$output" corescope-
    for count in {1001..1050}; do
        [ "$(csv_value "call count" 2 <"$count.csv")" = "$count" ]
    done
}
