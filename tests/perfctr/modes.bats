#!/usr/bin/env bats
# -S, -t, several groups, --perfpid and -r.
# shellcheck disable=SC2016,SC2154 # scripts for another shell; bats sets $stderr
load ../support/common
load perfctr

@test "-S counts for that long without a command" {
    needs_whole_cpus
    run -0 likwid-perfctr -f -c N:0 -g CPU_CLOCK -O -S 0.1s
    seconds=$(field 'Runtime (RDTSC) [s]' 3)
    between "$seconds" 0.1 30
    between "$(field CPU_CLOCK 3)" 1e8 3e10
}

@test "-S stops counting, and lets a command finish" {
    run -5 --separate-stderr likwid-perfctr -C N:0 -g PAGE_FAULTS -O -S 20000us \
        sh -c 'sleep 0.5; "$0" touch 8000; exit 5' "$WORK"
    between "$(field PAGE_FAULTS 3)" 0 1000
    contains "$stderr" "longer than the 0.02 s"
}

@test "a signal ends -S early, and keeps the results" {
    likwid-perfctr -c N:0 -g OS -O -S 90s >out 3>&- &
    wait_until test -s out
    kill -INT $!
    wait $!
    between "$(csv_value 'Runtime (RDTSC) [s]' 2 <out)" 1e-6 80
}

@test "a timeline has LIKWID's header on stdout, and samples on stderr" {
    needs_two_cpus
    run -0 --separate-stderr likwid-perfctr -C 1,0 -g PAGE_FAULTS,MINOR_FAULTS -t 20ms sleep 0.1
    [ "${lines[-2]}" = "# HWThreads: 1|0" ]
    [ "${lines[-1]}" = "# GID|EventCount|CpuCount|Total runtime [s]|PAGE_FAULTS|MINOR_FAULTS" ]
    [ ${#stderr_lines[@]} -ge 2 ]
    run -1 grep -vE '^1 2 2 [0-9.]+( [0-9]+\.0){4}$' <<<"$stderr"

    run -0 --separate-stderr likwid-perfctr -C 0 -g OS -t 1s -O --outprefix 'x ' true
    contains "${lines[-1]}" "# GID|MetricsCount|CpuCount|Total runtime [s]|Runtime (RDTSC) [s]|"
    contains "${stderr_lines[-1]}" "x 1,8,1,"
}

@test "a timeline's samples sum to the run's total" {
    likwid-perfctr -C N:0 -g PAGE_FAULTS -t 1ms -o t.csv --save t.run "$WORK" touch 20000
    sum=$(awk -F, '!/^#/ { sum += $5; n++ } END { if (n > 1) print sum }' t.csv)
    between "$sum" 20000 20300
    tail -n 2 t.run | grep -qw "$sum"
}

@test "a timeline keeps absolute deadlines, and streams to -o while the command runs" {
    likwid-perfctr -C N:0 -g PAGE_FAULTS -t 10ms -O -o t.csv \
        sh -c 'echo x >&2; exec sleep 600' 2>errors 3>&- &
    wait_until has_lines t.csv 42
    kill $!
    exits_with 143 wait $!
    [ "$(<errors)" = x ]
    # With relative sleeps, two samples would never be less than an interval apart.
    awk -F, '!/^#/ && NR < 42 { early += $4 < 0.01 * ++n; near += $4 - last < 0.01; last = $4 }
        END { exit early || !near }' t.csv
}

@test "without a command, a timeline runs until a signal, and the groups take turns" {
    likwid-perfctr -c N:0 -g OS -g PAGE_FAULTS -t 10ms -o t.txt 3>&- &
    wait_until has_lines t.txt 7
    kill $!
    wait $!
    [ "$(grep -v '^#' t.txt | head -n 4 | cut -d' ' -f1 | xargs)" = "1 2 1 2" ]
}

@test "a timeline whose file fills up goes on on stderr" {
    run -1 --separate-stderr prlimit --fsize=200 likwid-perfctr -C N:0 -g PAGE_FAULTS -t 1ms -o t.csv \
        sh -c 'until [ "$(wc -c <t.csv)" -ge 200 ]; do sleep 0.01; done'
    contains "$stderr" "cannot write t.csv"
}

@test "several groups are all counted in a short run" {
    run -0 likwid-perfctr -C N:0 -g PAGE_FAULTS -g MINOR_FAULTS -g OS -O "$WORK" touch 4000
    for value in "$(field PAGE_FAULTS 3)" "$(field MINOR_FAULTS 3)" "$(field 'Page faults' 2)"; do
        between "$value" 4000 4300
    done
}

@test "with -T the groups share the run, and nothing is extrapolated" {
    run -0 likwid-perfctr -C N:0 -g PAGE_FAULTS -g MINOR_FAULTS -T 2ms -O "$WORK" touch 40000
    between "$(field PAGE_FAULTS 3)" 1 39999
    between "$(field MINOR_FAULTS 3)" 1 39999
    # The moment between two turns belongs to neither, and a busy machine stretches it.
    between $(($(field PAGE_FAULTS 3) + $(field MINOR_FAULTS 3))) 25000 40800
}

@test "a group that never had its turn is absent" {
    run -0 --separate-stderr likwid-perfctr -C N:0 -g PAGE_FAULTS -g MINOR_FAULTS -T 600s -O true
    [ "$(field MINOR_FAULTS 3)" = - ]
    contains "$stderr" "before the group had its turn"
}

@test "--perfpid counts a running process with its older threads, until it ends" {
    mkfifo input
    "$WORK" later 8000 <>input >ready 3>&- &
    process=$!
    wait_until test -s ready
    likwid-perfctr --perfpid "$process" -g PAGE_FAULTS -t 10ms -o t.csv 3>&- &
    wait_until has_lines t.csv 3
    echo >input
    wait $!
    near "$(awk -F, '!/^#/ { for (i = 5; i <= NF; i++) sum += $i } END { print sum }' t.csv)" 8000 1
    wait "$process"
    refused "process $process" likwid-perfctr --perfpid "$process" -g OS
}

@test "--perfpid refuses another user's process" {
    [ "$(id -u)" -eq 0 ] || [ ! -O /proc/1 ] || skip "process 1 is this user's"
    [ "$(</proc/sys/kernel/perf_event_paranoid)" -le 2 ] || skip "no ordinary user may count"
    refused "owner" as_ordinary_user likwid-perfctr --perfpid 1 -g OS -S 1ms
}

@test "-r reports the mean and the spread" {
    echo 0 >pages
    run -0 likwid-perfctr -C N:0 -g PAGE_FAULTS -r 3 -O --save r.run \
        sh -c 'read n <pages; echo $((n + 4000)) >pages; exec "$0" touch $((n + 4000))' "$WORK"
    [ "$(<pages)" -eq 12000 ]
    between "$(field PAGE_FAULTS 3)" 8000 8400
    [ "$(row 'Totals of 3 runs')" = "Mean,Std. dev.,Spread [%],Min,Max" ]
    between "$(field 'PAGE_FAULTS RUNS' 2)" 8000 8400
    near "$(field 'PAGE_FAULTS RUNS' 3)" 4000 1
    between "$(field 'PAGE_FAULTS RUNS' 5)" 4000 4400
    between "$(field 'PAGE_FAULTS RUNS' 6)" 12000 12400
    [ "$(grep -c $'^CPU name:\t' <<<"$output")" -eq 1 ]
}

@test "-r stops at a run that fails" {
    run -3 --separate-stderr likwid-perfctr -g OS -r 5 sh -c 'echo >>runs; [ $(wc -l <runs) -lt 2 ] || exit 3'
    [ "$(wc -l <runs)" -eq 2 ]
    contains "$stderr" "run 2 of 5 failed"
    contains "$output" "Group 1: OS"
}
