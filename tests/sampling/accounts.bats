#!/usr/bin/env bats
# The time that has no samples, and what a stack or a throttled function leaves unknown.
load sampling

setup_file() {
    plain closed closed.c
    plain spender times.c
}

# all_sampled FILE: the time of all rows of samples.
all_sampled() { rows "$1" | awk -F'|' '$1 ~ /^\[SAMPLE\]/ { sum += $4 } END { print sum }'; }

# Two threads share one CPU, so the first waits for about as long as it runs.
accounts_for_a_thread() {
    run -0 --separate-stderr taskset -c "$(cut -d' ' -f39 /proc/self/stat)" "$@" \
        tau_exec -ebs -ebs_period=1000 spender rival
    read -r elapsed running <<<"$output"
    local file=profile.0.0.1
    [ -n "$(calls '[SAMPLE] [asleep]' $file)" ] || file=profile.0.0.2
    between "$(exclusive '[SAMPLE] [asleep]' $file)" 180000 $((elapsed - running))
    between "$(exclusive '[SAMPLE] [waiting for a CPU]' $file)" 80000 1e9
    between "$(all_sampled $file)" $((elapsed - 5000)) $((elapsed * 2))
    between "$(exclusive '[SAMPLE] [asleep]')" 300000 1e9
    near "$(all_sampled profile.0.0.0)" "$(inclusive '.TAU application')" 20
}

@test "running, waiting for a CPU and sleeping add up to a thread's life" {
    needs_perf_event
    accounts_for_a_thread env
    likwid-report . -o stacks.folded
    omits asleep cat stacks.folded
}

@test "so they do without perf_event" {
    accounts_for_a_thread closed
}

@test "the CPU time of threads that end before their first sample is not lost" {
    needs_perf_event
    run -0 --separate-stderr tau_exec -ebs spender brief
    # shellcheck disable=SC2154 # run sets it
    contains "$stderr" "ended before their first sample"
    near "$(for file in profile.0.0.[1-9]*; do rows "$file"; done |
        awk -F'|' '$1 ~ /^\[SAMPLE\] / && $1 !~ /asleep|waiting/ { sum += $4 } END { print sum }')" \
        "$output" 30
}

@test "kernel time that an ordinary user cannot sample is a row" {
    [ "$(</proc/sys/kernel/perf_event_paranoid)" -eq 2 ] || skip "needs perf_event_paranoid 2"
    run -0 --separate-stderr as_ordinary_user tau_exec -ebs -ebs_period=1000 spender kernel
    near "$(exclusive '[SAMPLE] [in the kernel]')" "$output" 20
}

@test "a stack that was cut says so" {
    cut='.*CONTEXT\] taupreload_main => \[UNWIND\] \[stack cut\] => '
    tau_exec -ebs_unwind -ebs_period=1000 spender large
    between "$(samples "$cut"'\[UNWIND\] large_frame => \[SAMPLE\] spin')" 70 200
    tau_exec -ebs_unwind -ebs_period=1000 spender deep
    between "$(samples "$cut"'.*descend => \[SAMPLE\] spin')" 70 200
    TAU_EBS_UNWIND_DEPTH=0 tau_exec -ebs_unwind -ebs_period=1000 spender deep
    equal "$(samples "$cut"'.*spin')" 0
    between "$(samples '.*\] main => .*descend => \[SAMPLE\] spin')" 70 200
}

@test "a wait in a throttled function is not shown as its caller's own time" {
    tau_cc.sh -o throttled "$OWN_PROGRAMS/throttled.c"
    for paths in 0 1; do
        TAU_CALLPATH=$paths ./throttled
        run -0 likwid-report . -o stacks.folded
        contains "$output" "TAU_THROTTLE=0"
        between "$(sed -n 's/.*caller;\[own time or untimed calls\] //p' stacks.folded)" 200000 1e9
        equal "$(grep -c 'caller [0-9]*$' stacks.folded)" 0
        between "$(sed -n 's/.*main \([0-9]*\)$/\1/p' stacks.folded)" 50000 1e9
    done
}
