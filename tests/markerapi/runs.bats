#!/usr/bin/env bats
# A launcher's run knows whether it is whole, and keeps what is finished.
# shellcheck disable=SC2016
load ../support/common
load markers

setup_file() { build_drive && build_hardship; }

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    needs_perf_event
}

tool() { likwid-perfctr -C N:0 -g "$FAULT_EVENT" "$@"; }

# A run is as fast as itself, so only its end can fail it.
gate() { likwid-report --compare "$1" "$1" --fail-above 5%; }

is_refused() {
    run -1 gate "$1"
    contains "$output" "the new run failed"
}

# in_run N COMMAND: a script that performs the command in the Nth run only.
in_run() { echo "echo >>runs; [ \$(wc -l <runs) != $1 ] || $2"; }

KILL_TOOL='kill -KILL $(($(ps -o ppid= $PPID))) $PPID'

@test "a finished run passes the gate, whichever way its processes end" {
    for ending in exit=0 _exit=0 exec; do
        tool -m -r 2 --save a.run "$DRIVE" +a -a $ending
        gate a.run
    done
    tool --save b.run true
    gate b.run
    [ "$(grep -oh '"run":"[0-9]*-1-[^"]*' a.run b.run | sort -u | wc -l)" = 2 ]
}

@test "a failed, killed or interrupted run fails the gate" {
    run -3 tool -m --save a.run "$DRIVE" +a -a exit=3
    is_refused a.run
    run -137 tool -m --save a.run "$DRIVE" +a -a signal=9
    is_refused a.run
    run -0 tool -r 3 --save a.run sh -c 'trap "exit 0" TERM; kill $PPID; while :; do sleep 0.1; done'
    is_refused a.run
}

@test "a repeat that fails before its first region fails the gate" {
    run -3 tool -m -r 3 --save a.run sh -c "$(in_run 2 'exit 3')"'; "$DRIVE" +a -a'
    is_refused a.run
}

@test "finished repeats outlast SIGKILL, in the run file and in the records" {
    run -137 tool -m -r 9 --save a.run --record-dir kept "$DRIVE" +a touch=1000 -a \
        shell="$(in_run 4 "$KILL_TOOL")"
    [ "$(grep -c '"record":"rank"' a.run)" = 3 ]
    run -0 --separate-stderr likwid-report -O a.run
    has_region a 1 1000
    contains "$stderr" "a.run is unfinished"
    is_refused a.run
    truncate -s -20 a.run
    run -0 --separate-stderr likwid-report -O a.run
    has_region a 1 1000

    run -0 --separate-stderr likwid-perfctr --recover kept -O --save b.run
    has_region a 1 1000
    contains "$stderr" "run 4 was cut short"
    [ "$(grep -c '"record":"rank"' b.run)" = 3 ]
    is_refused b.run
}

@test "repeats that all finish leave no records" {
    tool -m -r 3 --record-dir kept "$DRIVE" +a -a
    [ -z "$(ls -A kept)" ]
}

@test "an earlier file stays until the new one holds something" {
    echo earlier >a.run
    run -137 tool -r 3 --save a.run sh -c 'kill -KILL $PPID'
    run -137 tool -t 100s --save a.run sh -c 'kill -KILL $PPID'
    [ "$(<a.run)" = earlier ]
}

@test "finished intervals outlast SIGKILL, and add up" {
    run -137 tool -t 20ms --save a.run sh -c '"$DRIVE" touch=20000; n=$(($(cat a.run | wc -l) + 3))
        until [ "$(cat a.run | wc -l)" -ge $n ]; do sleep 0.1; done; kill -KILL $PPID'
    truncate -s -5 a.run
    run -0 --separate-stderr likwid-report -O a.run
    contains "$stderr" "a.run is unfinished"
    between "$(csv_value PAGE_FAULTS 3 <<<"$output")" 20000 39000
    is_refused a.run
}

@test "a child that ends soon after the command is in the result" {
    marked +a -a behind=forks [ sleep=200 +b touch=1000 -b ]
    has_region b 1 1000
    lacks "$stderr" --recover
}

@test "a daemon does not hold the tool up, and its regions can be read later" {
    mkfifo go
    run -0 --separate-stderr tool -m -O --record-dir kept --save a.run "$HARDSHIP" daemon
    echo >go
    [ "$(cells r "call count")" = 1 ]
    folder=$(sed -n 's/.*--recover //p' <<<"$stderr")
    is_refused a.run
    has_both() {
        output=$(likwid-perfctr --recover "$folder" -O)
        [ "$(cells r "call count") $(cells d "call count")" = "1 1" ]
    }
    eventually has_both
}

@test "a program that removes the records loses nothing, or the tool fails" {
    remove='rm -r "$CORESCOPE_RECORDS"'
    marked +a touch=1000 -a shell="$remove" shell='"$DRIVE" +b touch=500 -b' +a touch=1000 -a
    has_region a 2 2000
    has_region b 1 500
    marked -1 +a -a shell="$remove" _exit=0
    contains "$stderr" "records were removed"
}

@test "a thread with a small stack may be the first and the last" {
    run -0 --separate-stderr tool -m -O "$HARDSHIP" stack
    [ "$(cells r "call count")" = 1 ]
}

@test "processes that all have the number 1 each keep their regions" {
    unshare --pid --fork true || skip "a PID namespace needs root"
    run -0 --separate-stderr tool -m -O sh -c \
        'for i in 1 2 3; do unshare --pid --fork "$DRIVE" +a -a & done; wait'
    [ "$(total a "call count")" = 3 ]
}

@test "a host keeps its whole name" {
    unshare --uts true || skip "another host name needs root"
    unshare --uts sh -c 'hostname 10.0.0.7 && "$@"' - \
        likwid-perfctr -g TIME -m --save a.run "$DRIVE" +a -a
    grep -q '"host":"10.0.0.7"' a.run
}

@test "a job has one identity, and fails the gate without a rank" {
    needs_cpus_0_and_1
    likwid-mpirun -mpi mpich -np 2 -g TIME -m --save a.run "$DRIVE" +a -a
    gate a.run
    run -137 likwid-mpirun -mpi mpich -np 2 -g TIME -m --save a.run "$DRIVE" +a -a \
        shell='touch up.$PMI_RANK; until [ -e up.0 ] && [ -e up.1 ]; do sleep 0.1; done' signal=9
    is_refused a.run
    [ "$(grep -oh '"run":"[0-9]*-2-[^"]*' a.run likwid-mpirun-*/*/*.run | uniq -c | awk '{ print $1 }')" = 3 ]
    sed 's/"exit_status":[0-9]*/"exit_status":0/; s/"unfinished":1,//' likwid-mpirun-*/*/rank-0.run >half.run
    is_refused half.run
}

@test "--recover does not fill a job up with the ranks of an earlier one" {
    needs_cpus_0_and_1
    mkdir kept
    for job in 2:old 1:new; do
        likwid-mpirun -mpi mpich -np "${job%:*}" -g TIME -m "$DRIVE" "+${job#*:}" "-${job#*:}" \
            shell='cp -r "$CORESCOPE_RECORDS" kept'
    done
    run -0 --separate-stderr likwid-perfctr --recover kept -O
    contains "$output" "Region new"
    lacks "$output" "Region old"
    [ "$(warnings "an earlier run is left out")" = 2 ]
}

@test "a program that starts while the tool writes the result says that it is not measured" {
    mkfifo a.run a.csv
    tool -m --save a.run -o a.csv "$DRIVE" +a -a shell='env | grep ^CORESCOPE_ >variables' 3>&- &
    cat a.run >saved
    mapfile -t variables <variables
    run -0 env "${variables[@]}" "$DRIVE" +late -late
    cat a.csv >table
    wait $!
    contains "$output" "markers are off"
}

# bats test_tags=nosan
@test "regions for which there is no memory are reported, and the tool fails" {
    run -1 --separate-stderr tool -m -O "$DRIVE" +a -a shell='prlimit --pid $PPID --as=1' tags=2000
    contains "$stderr" "liblikwid: out of memory"
    contains "$stderr" "regions are missing"
    [ "$(cells a "call count")" = 1 ]
}

@test "an orphan that was forked before the first marker keeps its regions" {
    mkfifo go
    tool -m "$DRIVE" behind=forks [ closeall shell='read -r _ <go' +late -late ] _exit=0 >out 2>err
    echo >go
    folder=$(sed -n 's/.*--recover //p' err)
    has_late() {
        output=$(likwid-perfctr --recover "$folder" -O)
        [ "$(cells late "call count")" = 1 ]
    }
    eventually has_late
    rm -r "$folder"
}
