# Traces of serial programs. mpi.bats has those with messages.
load exec

setup_file() { build tau_cc.sh life life.c -O0 -DLIKWID_PERFMON -llikwid; }

export TAU_TRACE=1

check_life() {
    run -0 summary "$1"
    agrees "$output" profile.0.0.0 0.0
    agrees "$output" profile.0.0.2 0.2
    agrees "$output" profile.0.1.0 0+.0
    contains "$output" "region|0.0|marked|1|"
    contains "$output" "region|0.1|recurse|3|"
    contains "$output" 'counter|0.1|residual "r"|1|0.25'
    contains "$output" 'counter|0+.0|residual "r"|1|0.25'
}

# bats test_tags=tsan
@test "OTF2 is the default, and agrees with the profile of threads, a child and long streams" {
    TAU_PROFILE=1 TAU_THROTTLE=0 run -7 life exits 35000
    equal "$output $(calls leaf)" " 35000"
    check_life traces.otf2
}

@test "the chrome format does too, and a second run replaces the first" {
    run -7 life exits 5
    equal "$(echo *)" "traces traces.def traces.otf2 traces.raw"
    TAU_PROFILE=1 TAU_TRACE_FORMAT=Chrome run -7 life
    check_life traces.json
    tau_trace2otf2
    check_life traces.otf2
    diff <(grep ^region <<<"$output" | sort) <(summary traces.json | grep ^region | sort)
    tau_trace2json . traces.raw -chrome -ignoreatomic -o plain.json
    omits "counter|" summary plain.json
}

# bats test_tags=nosan
@test "counters are read at each start and stop" {
    TAU_METRICS=TIME,PAGE_FAULTS TRACEDIR=a/b run -7 life
    run -0 summary a/b/traces.otf2
    between "$(sed -n 's/^growth|0.0|touch_pages|PAGE_FAULTS|//p' <<<"$output")" 100 110
    equal "$(ls)" a
}

@test "a killed program's trace is whole, and the next run does not mix with it" {
    run -137 life killed 1234
    run -0 tau_trace2otf2 -o recovered
    contains "$output" "had not finished"
    contains "$(summary recovered/traces.otf2)" "region|0.0|leaf|1234|"
    run -7 life
    equal "$(summary traces.otf2 | grep -c '|main|')" 2
}

# bats test_tags=nosan
@test "memory stays bounded, in the program and in the conversion" {
    # 2 million calls take 32 MB on disk.
    MALLOC_ARENA_MAX=1 TAU_THROTTLE=0 run -7 bash -c \
        'ulimit -v 40000 -s 512 && exec life exits 2000000'
    between "$(otf2-print -G traces.otf2 | sed -n 's/^LOCATION  *0 .*# Events: \([0-9]*\).*/\1/p')" \
        4000000 4000100
}

@test "a limit on file size ends the trace, and neither the program nor its profile" {
    export TAU_PROFILE=1 TAU_THROTTLE=0
    run -7 bash -c 'ulimit -f 1500 && exec life exits 90000'
    contains "$output" "the trace of thread 0 ends here"
    equal "$(calls leaf)" 90000
    run -0 tau_trace2json -o cut.json
    contains "$output" "the trace of node 0 is incomplete: File too large"
}

@test "bad settings and folders get a message" {
    TAU_TRACE_FORMAT=tau run -7 life
    contains "$output" "(.trc files) is not supported: choose otf2 or chrome; writing traces.otf2"
    TRACEDIR=/dev/null/x run -7 life
    contains "$output" "cannot create TRACEDIR /dev/null/x"
    equal "$(calls leaf)" 100

    touch traces/notes.txt
    run -1 tau_trace2otf2
    contains "$output" "./traces is in the way"
    [ -e traces/notes.txt ]
    run -1 tau_trace2json tau.trc tau.edf
    contains "$output" ".trc traces are not supported"
    run -1 tau_trace2json traces
    contains "$output" "traces holds no raw trace"
    truncate -s 20 traces.raw/*.1
    run -1 tau_trace2json
    contains "$output" "is cut short"
    [ ! -e traces.json ]
}

@test "a trace needs no PROFILEDIR, and samples get a profile beside it" {
    TRACEDIR=alone PROFILEDIR=/dev/null/x run -7 life
    contains "$(summary alone/traces.otf2)" "region|0.0|marked|1|"
    run -7 tau_exec -ebs life
    equal "$(calls leaf)" 100
    [ -e traces.otf2 ]
}
