#!/usr/bin/env bats
# Sampling and timelines where perf_event is closed.
load sampling

# CPU timers fire at the tick. On a busy machine a thread may run in step with that.
# shellcheck disable=SC2034
BATS_TEST_RETRIES=2

setup_file() {
    plain closed closed.c
    plain split split.c
    plain times times.c
    plain static times.c -static
    compile "$BATS_FILE_TMPDIR/timed" "$OWN_PROGRAMS/split.c" -DPROFILING_ON -lTAU
}

sample() { run -0 --separate-stderr closed tau_exec -ebs -ebs_period=1000 "$@"; }

@test "CPU timers find a 70/30 split, with its stacks" {
    sample -ebs_unwind split plain 600
    equal "$output$stderr" "done"
    grep -q '<name>Sampled By</name><value>CPU timers<' profile.0.0.0
    near "$(sampled_amount heavy)" 420000 10
    near "$(sampled_amount light)" 180000 20
    equal "$(samples '.*\] main => \[UNWIND\] outer => \[UNWIND\] inner => \[SAMPLE\] heavy')" \
        "$(own heavy)"
    omits "stack cut" rows
    no_leftovers
}

@test "each thread is sampled, though it blocks all signals or never starts a timer" {
    sample split threads 100
    mkdir linked
    PROFILEDIR=linked TAU_SAMPLING=1 TAU_EBS_PERIOD=1000 closed timed threads 100
    for file in {.,linked}/profile.0.0.{1,2,3}; do
        between "$(own heavy "$file")" 45 95
    done
}

# bats test_tags=nosan
@test "a program that is built with ThreadSanitizer has its threads sampled" {
    plain checked split.c -fsanitize=thread -DPROFILING_ON -I"$INSTALLED/include" \
        -L"$INSTALLED/lib" -Wl,-rpath,"$INSTALLED/lib" -lTAU || skip "needs ThreadSanitizer"
    checked plain 0 || skip "ThreadSanitizer does not run here"
    TAU_SAMPLING=1 TAU_EBS_PERIOD=1000 closed checked threads 100
    between "$(own heavy profile.0.0.1)" 45 95
}

@test "samples go to the timer that they fell in, and a forked child has its own" {
    TAU_SAMPLING=1 TAU_EBS_PERIOD=1000 closed timed timers 100
    between "$(samples 'first => \[CONTEXT\] first => \[SAMPLE\] heavy')" 45 95
    sample split fork 100
    between "$(own heavy profile.0.1.0)" 45 95
    equal "$(own heavy) $(own light profile.0.1.0)" "0 0"
    no_leftovers
}

@test "no sleep or read is cut short, and time in the kernel goes to its caller" {
    sample -ebs_period=100 split sleeps 100
    between "$(own heavy)" 100 1e5
    sample -ebs_unwind "$BATS_FILE_TMPDIR/times" kernel
    near "$(samples '.UNWIND. in_kernel')000" "$output" 15
}

@test "the program's own signals and timers are as they were" {
    sample "$BATS_FILE_TMPDIR/times" signals
    between "$(own spin)" 80 130
    between "$(own spin profile.0.0.1)" 120 180
}

@test "nothing survives into an exec, and a measured program is sampled after one" {
    sample "$BATS_FILE_TMPDIR/times" exec "$BATS_FILE_TMPDIR/static" signals
    between "$(own spin)" 80 130
    mkdir again && cd again
    sample env split plain 100
    between "$(own heavy)" 45 95
    no_leftovers
}

@test "the samples of a killed program are there" {
    run -137 closed tau_exec -ebs -ebs_period=1000 split killed 200
    tau_recover .
    between "$(own heavy recovered/profile.0.0.0)" 110 170
}

@test "tau_pin's rules choose the routines, in threads and children too" {
    TAU_CALLPATH=1 run -0 --separate-stderr closed tau_pin -r inner -r light split plain 600
    contains "$stderr" "CPU timers take the samples"
    between "$(percent "$(exclusive inner)" "$(exclusive light)")" 62 78
    equal "$(rows | grep -c 'heavy\|outer\|main') $(group inner)" "0 TAU_UNCOUNTED"
    run -0 closed tau_pin -r heavy split threads 100
    between "$(exclusive heavy profile.0.0.2)" 30000 150000
    run -0 closed tau_pin -r heavy split fork 100
    between "$(exclusive heavy profile.0.1.0)" 30000 150000
    no_leftovers
    run -1 closed tau_pin static
    contains "$output" "a static program needs perf_event"
}

@test "a timeline has the CPU time, faults and switches of a command and its children" {
    run -0 --separate-stderr closed likwid-perfctr -g TASK_CLOCK,PAGE_FAULTS,CONTEXT_SWITCHES \
        -t 50ms sh -c 'split faults 0; split sleeps 1; split plain 300; true'
    echo "$stderr"
    read -r busy time faults switches < <(awk '$1 == 1 && $2 == 3 {
        busy += $5 > 1e6; time += $5; faults += $6; switches += $7 }
        END { print busy, time, faults, switches }' <<<"$stderr")
    between "$busy" 5 1e9
    between "$time" 3e8 6e8
    between "$faults" 4000 5500
    between "$switches" 200 1e9
}
