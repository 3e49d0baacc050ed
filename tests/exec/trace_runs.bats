# No trace is lost, or mixed with another run's.
load exec

setup_file() { build tau_cc.sh ends ends.c -O0; }

export TAU_TRACE=1 TAU_THROTTLE=0

# traced REGION [FILE]: its calls, over all processes.
traced() {
    summary "${2:-traces.otf2}" | awk -F'|' -v name="$1" '$1 == "region" && $3 == name { sum += $4 }
        END { print sum + 0 }'
}

# as_rank NUMBER SIZE COMMAND...
as_rank() { PMI_RANK=$1 PMI_SIZE=$2 "${@:3}"; }

@test "a run with fewer ranks and another format leaves nothing of the one before" {
    for rank in 2 0; do as_rank "$rank" 3 ends 5; done
    equal "$(echo *)" traces.part
    as_rank 1 3 ends 5
    equal "$(traced before)" 15
    TAU_TRACE_FORMAT=chrome ends 7
    equal "$(echo *) $(traced before traces.json)" "traces.json traces.raw 7"
    equal "$(traced before .corescope/trace/*-*/earlier.traces.otf2)" 15
}

@test "a killed run's trace outlasts later runs, and no earlier trace passes for it" {
    ends 1
    # shellcheck disable=SC2016
    run -137 ends 11 shell 'kill -KILL $PPID'
    equal "$(echo traces*)" traces.part
    for calls in 2 3 4; do ends "$calls"; done
    equal "$(traced before)" 4
    tau_trace2json -o killed.json "$(dirname .corescope/trace/*-*/earlier.traces.part)"
    equal "$(traced before killed.json)" 11
}

@test "a user's own folder named traces stays" {
    mkdir traces
    touch traces/notes
    TAU_TRACE_FORMAT=chrome ends 1
    equal "$(echo traces/*)" traces/notes
}

@test "programs that start at once, and children, all keep their events" {
    run -0 ends 1 shell 'for i in 1 2 3 4 5 6 7 8 9 10 11 12; do ends 10 & done; wait'
    equal "$output $(traced before)" " 121"
}

@test "ranks with the same process number, on a host with dots, keep their events" {
    unshare -pfu --mount-proc true || skip "no namespaces"
    mkfifo meeting
    unshare -pfu --mount-proc sh -c \
        'hostname a.b.org; exec ends 1 shell "echo >meeting; cat meeting"' &
    cat meeting
    unshare -pfu --mount-proc sh -c 'hostname a.b.org; exec ends 20'
    echo >meeting
    wait $!
    equal "$(traced before)" 21
}

@test "events from before _exit(), exec() and daemon() are kept" {
    run -0 ends 3 _exit
    equal "$output $(traced before)" " 3"
    run -0 ends 3 exec "$BATS_FILE_TMPDIR/ends" 40
    equal "$output $(traced before) $(traced after)" " 43 40"
    run -0 ends 5 daemon
    equal "$output $(traced before) $(traced after)" " 5 5"
    run -0 ends 6 exec /no/such/program
    equal "$output $(traced before) $(traced after)" " 6 6"
    ends 7 exec /bin/true
    run -0 tau_trace2otf2
    equal "$output $(traced before)" " 7"
}

@test "a trace outlasts the removal of its folder, with its full buffers and ended threads" {
    for calls in 10 40000; do
        TRACEDIR=out run -0 ends "$calls" shell 'rm -r out'
        equal "$output" ""
        run -0 summary out/traces.otf2
        contains "$output" "region|0.0|before|$calls|"
        contains "$output" "region|0.0|after|$calls|"
        contains "$output" "region|0.1|brief|1|"
    done
}

@test "a daemon that a later run overtakes keeps its events apart" {
    mkfifo meeting
    ends 1 shell '(ends 20 shell "echo >meeting; cat meeting" 2>note; echo >meeting) & cat meeting' \
        >/dev/null 3>&-
    ends 300
    echo >meeting
    cat meeting
    equal "$(traced before) $(traced after)" "300 300"
    tau_trace2json -o earlier.json "$(sed -n 's/.*convert this one with: [^ ]* //p' note)"
    equal "$(traced before earlier.json) $(traced after earlier.json)" "21 21"
}

@test "a program that is replaced while it runs keeps its names" {
    cp "$BATS_FILE_TMPDIR/ends" app
    run -0 ./app 2 shell 'rm app'
    equal "$output $(traced before)" " 2"
}

# bats test_tags=nosan
@test "a rank that is not the last lists no folder of the job's" {
    as_rank 0 3 ends 1
    mkfifo meeting
    as_rank 1 3 ends 1 shell 'echo >meeting; cat meeting' &
    cat meeting
    as_rank 2 3 strace -f -y -e trace=getdents64 -o calls ends 1
    echo >meeting
    wait $!
    equal "$(traced before)" 3
    omits traces. cat calls
    omits at-work cat calls
}

# bats test_tags=nosan
@test "a second MPI world keeps its events, and its messages are not taken for the first's" {
    compile_mpi mpich ping ping.c
    run -0 ends 1 shell 'for i in 1 2; do mpirun.mpich -np 2 tau_exec ping </dev/null; done'
    contains "$output" "several MPI worlds"
    equal "$(traced 'MPI_Init()  ')" 4
    contains "$(summary traces.otf2)" "messages|0|1|20|160"
}

@test "a raw trace of the first release still converts" {
    tau_trace2json -o old.json "$SOURCE_DIR/tests/exec/format-1"
    equal "$(traced first old.json) $(traced second old.json)" "1 1"
}
