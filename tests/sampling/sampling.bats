#!/usr/bin/env bats
# TAU_SAMPLING and tau_exec -ebs. The test program measures out its own CPU time.
load sampling

setup_file() {
    plain split split.c
    compile "$BATS_FILE_TMPDIR/timed" "$OWN_PROGRAMS/split.c" -DPROFILING_ON -lTAU
}

sample() {
    needs_perf_event
    run -0 --separate-stderr tau_exec -ebs -ebs_period=1000 "$@"
}

@test "an ordinary user finds a 70/30 split, and the line" {
    needs_perf_event ordinary
    run -0 --separate-stderr as_ordinary_user tau_exec -ebs -ebs_period=1000 split plain 1200
    equal "$output$stderr" "done"
    splits_70_30
    near "$(sampled_amount heavy)" 840000 15
    line=$(grep -n 'the heavy line' "$OWN_PROGRAMS/split.c" | cut -d: -f1)
    grep -qF "\"[SAMPLE] heavy [{$OWN_PROGRAMS/split.c} {$line}]\"" profile.0.0.0
    equal "$(calls "[CONTEXT] taupreload_main")" \
        "$(samples 'taupreload_main => .* => \[SAMPLE\] [^=]*')"
    contains "$(pprof)" "[SAMPLE] light"
    no_leftovers
}

@test "the default period is 30 ms" {
    needs_perf_event
    tau_exec -ebs split plain 200
    equal "$(sampled_amount heavy)" "$((30000 * $(own heavy)))"
    between "$(own heavy)" 2 7
}

@test "samples add up by function or by file" {
    sample -ebs_resolution=function split plain 50
    grep -qF "\"[SAMPLE] heavy [{$OWN_PROGRAMS/split.c} {0}]\"" profile.0.0.0
    sample -ebs_resolution=file split plain 50
    between "$(own split.c)" 35 65
    equal "$(own heavy)" 0
}

@test "stacks are found without frame pointers, to the chosen depth" {
    sample -ebs_unwind split plain 100
    stack='.*\] main => \[UNWIND\] outer => \[UNWIND\] inner => \[SAMPLE\] heavy'
    between "$(own heavy)" 50 90
    equal "$(samples "$stack")" "$(own heavy)"
    equal "$(samples '.UNWIND. timed_main')" 0
    TAU_EBS_UNWIND_DEPTH=1 sample -ebs_unwind split plain 50
    between "$(own heavy)" 20 50
    equal "$(samples '.*CONTEXT\] taupreload_main => \[UNWIND\] inner => \[SAMPLE\] heavy')" \
        "$(own heavy)"
}

@test "a stack goes on through a signal handler" {
    [ "$(uname -m)" = x86_64 ] || skip "the kernel does not describe its signal frame"
    sample -ebs_unwind split signal 50
    between "$(samples '.*\] signalled => .*\] on_signal => \[SAMPLE\] heavy')" 20 50
}

@test "each thread has its samples, though it blocks all signals" {
    sample split threads 1200
    for thread in 1 2 3; do
        splits_70_30 "profile.0.0.$thread"
    done
    equal "$(own heavy)" 0
}

# bats test_tags=tsan
@test "so has each thread of a linked program" {
    needs_perf_event
    TAU_SAMPLING=on TAU_EBS_PERIOD=1000 timed threads 100
    for thread in 1 2 3; do
        between "$(own heavy "profile.0.0.$thread")" 50 90
    done
}

@test "in a linked program, samples go to the timer that they fell in" {
    needs_perf_event
    TAU_SAMPLING=on TAU_EBS_PERIOD=1000 timed timers 100
    between "$(own heavy)" 50 90
    equal "$(samples 'first => \[CONTEXT\] first => \[SAMPLE\] heavy')" "$(own heavy)"
    between "$(own light)" 20 40
    equal "$(samples 'second => \[CONTEXT\] second => \[SAMPLE\] light')" "$(own light)"
    equal "$(exclusive first)" "$(inclusive first)"
}

@test "threads that never start a timer are sampled too" {
    needs_perf_event
    printf 'TAU_SAMPLING=1\nTAU_EBS_PERIOD=1000\n' >tau.conf
    timed threads 50
    for thread in 1 2 3; do
        between "$(own heavy "profile.0.0.$thread")" 20 50
        between "$(inclusive ".TAU application" "profile.0.0.$thread")" 50000 1e9
    done
}

@test "no sleep is cut short" {
    sample -ebs_period=100 split sleeps 100
    between "$(own heavy)" 100 1e5
}

@test "a forked child that ends by _exit() has its own samples, and wait() sees no other child" {
    sample split fork 100
    between "$(own heavy profile.0.1.0)" 50 90
    between "$(own light)" 20 40
    equal "$(own heavy) $(own light profile.0.1.0)" "0 0"
    no_leftovers
}

@test "sampling follows exec()" {
    sample env split plain 50
    between "$(own heavy)" 20 50
    no_leftovers
}

@test "the samples of a killed program are there" {
    needs_perf_event
    run -137 tau_exec -ebs -ebs_period=1000 split killed 1200
    tau_recover .
    splits_70_30 recovered/profile.0.0.0
}

@test "an event is sampled as its own metric" {
    sample -ebs_source=page-faults -ebs_period=10 split faults 0
    contains "$(head -n 1 profile.0.0.0)" page-faults
    near "$(own touch)" 400 2
    near "$(sampled_amount touch)" 4000 2
}

@test "an event that cannot be sampled gives way to the clock, with a note" {
    sample -ebs_source=NO_SUCH_EVENT split fork 100
    contains "$stderr" "cannot sample NO_SUCH_EVENT"
    equal "$(grep -c "sampling CPU time instead" <<<"$stderr")" 1
    between "$(own heavy profile.0.1.0)" 1 4
}

@test "bad settings are named" {
    needs_perf_event
    TAU_SAMPLING=1 TAU_EBS_PERIOD=1 TAU_EBS_RESOLUTION=loop run -0 timed plain 0
    contains "$output" "TAU_EBS_PERIOD is out of range; using 10"
    contains "$output" "TAU_EBS_RESOLUTION=loop is not line, function or file"
}

# bats test_tags=nosan
@test "without perf_event and timers the program runs, and is told why it has no samples" {
    run -0 --separate-stderr strace -f -o /dev/null -e trace=perf_event_open,timer_create \
        -e inject=perf_event_open,timer_create:error=EACCES tau_exec -ebs split plain 0
    equal "$output" "done"
    contains "$stderr" "the program runs without sampling"
    equal "$(calls taupreload_main)" 1
    no_leftovers
}

@test "samples reach a launcher's result" {
    needs_perf_event
    TAU_SAMPLING=1 TAU_EBS_PERIOD=1000 run -0 likwid-perfctr -g TIME --functions --save run.json \
        timed timers 50
    grep -q '"heavy"' run.json
}
