#!/usr/bin/env bats
# A whole command under likwid-perfctr: what is counted, what passes through, and signals.
# shellcheck disable=SC2016,SC2154 # scripts for another shell; bats sets $stderr
load ../support/common
load perfctr

faults() {
    likwid-perfctr "${@:2}" -g PAGE_FAULTS:SW0 -O --stats "$WORK" touch "$1" |
        csv_value "PAGE_FAULTS STAT" 3
}

@test "20,000 pages in threads and a child are 20,000 faults, pinned or not" {
    near $(($(faults 20000) - $(faults 0))) 20000 1
    near $(($(faults 20000 -C N:0) - $(faults 0 -C N:0))) 20000 1
}

@test "each CPU's column holds what happened on it" {
    needs_two_cpus
    run -0 likwid-perfctr -g PAGE_FAULTS:SW0 -c 1,0 --execpid -O \
        sh -c 'taskset -c 0 "$0" touch 8000; taskset -c 1 "$0" touch 2000' "$WORK"
    [ "$(row Event)" = "Counter,HWThread 1,HWThread 0" ]
    between "$(field PAGE_FAULTS 3)" 2000 3000
    between "$(field PAGE_FAULTS 4)" 8000 9000
}

@test "time on CPUs outside the list gets a note" {
    needs_two_cpus
    run -0 --separate-stderr likwid-perfctr -C 0 -g PAGE_FAULTS taskset -c 1 "$WORK" spin 0.05
    contains "$stderr" "outside the list"
    run -0 --separate-stderr likwid-perfctr -C 0,1 -g PAGE_FAULTS taskset -c 1 "$WORK" spin 0.05
    [ -z "$stderr" ]
}

@test "without a PMU, CLOCK has the times, no clock or CPI, and one note" {
    mkdir -p root/sys/bus/event_source/devices
    CORESCOPE_SYSROOT=root run -0 --separate-stderr likwid-perfctr -C N:0 -g CLOCK -O "$WORK" spin 0.1
    covers_spin "$(field 'CPU time [s]' 2)e9" 0.1
    between "$(field 'Runtime (RDTSC) [s]' 2)" 0.1 60
    between "$(field 'CPU utilisation [%]' 2)" 0.1 100.5
    [ "$(row 'Clock [MHz]') $(row CPI)" = "- -" ]
    [ ${#stderr_lines[@]} -eq 1 ]
    contains "$stderr" "no hardware counters"
}

@test "with perf_event blocked, getrusage stands in, and the note names the cure" {
    mkdir -p root/proc/sys/kernel
    echo 4 >root/proc/sys/kernel/perf_event_paranoid
    blocked=(env LD_PRELOAD="$KERNEL" KERNEL_ERRNO=13 CORESCOPE_SYSROOT=root)
    run -0 --separate-stderr "${blocked[@]}" likwid-perfctr -g OS -O "$WORK" touch 8000
    between "$(field 'Page faults' 2)" 8000 9000
    between "$(field 'CPU time [s]' 2)" 0.0001 10
    contains "$stderr" "sudo sysctl -w kernel.perf_event_paranoid=2"
    # Nearly all of dd's time is the kernel's.
    run -0 --separate-stderr "${blocked[@]}" likwid-perfctr -g OS -O bash -c \
        'TIMEFORMAT="%U + %S"; { time dd if=/dev/zero of=/dev/null bs=1M count=4000 status=none; } 2>used'
    between "$(field 'CPU time [s]' 2)" "$(awk "BEGIN { print $(<used) - 0.002 }")" \
        "$(awk "BEGIN { print $(<used) + 0.1 }")"
    refused "--strict" "${blocked[@]}" likwid-perfctr --strict -g OS touch started

    echo 1 >root/proc/sys/kernel/perf_event_paranoid
    run -0 --separate-stderr "${blocked[@]}" likwid-perfctr -g OS true
    contains "$stderr" "seccomp"
}

@test "getrusage() does not stand in for the kernel's share of an event" {
    [ "$(</proc/sys/kernel/perf_event_paranoid)" -ge 2 ] || skip "any user may count the kernel"
    run -0 --separate-stderr as_ordinary_user likwid-perfctr -C N:0 -g page-faults:k -O true
    [ "$(awk -F, '/^page-faults/ { print $3 }' <<<"$output")" = - ]
}

@test "a timeline that cannot be written to stderr fails" {
    run -1 sh -c 'likwid-perfctr -g OS -t 10ms sleep 0.05 2>/dev/full'
}

@test "an ordinary user gets OS, with context switches" {
    run -0 --separate-stderr as_ordinary_user likwid-perfctr -C N:0 -g OS -O \
        sh -c 'for i in 1 2 3 4 5; do sleep 0.001; done'
    between "$(field 'Context switches' 2)" 5 10000
    between "$(field 'Page faults' 2)" 100 10000
}

@test "-c counts other processes too, and --execpid and -C do not" {
    needs_two_cpus
    needs_whole_cpus
    mkfifo go over
    for options in "-c 1:8000:1e9" "-c 1 --execpid:0:1000" "-C 1:1:1000"; do
        IFS=: read -r flags low high <<<"$options"
        (read -r <go && taskset -c 1 "$WORK" touch 8000 && echo >over) 3>&- &
        # shellcheck disable=SC2086
        run -0 likwid-perfctr $flags -g PAGE_FAULTS -O sh -c 'echo >go; read line <over'
        between "$(field PAGE_FAULTS 3)" "$low" "$high"
    done
}

@test "-c without the permission counts the command, with a note" {
    denied=(env LD_PRELOAD="$KERNEL" KERNEL_DENY_CPUS=1 likwid-perfctr -c N -g PAGE_FAULTS)
    run -0 --separate-stderr "${denied[@]}" -O --stats "$WORK" touch 4000
    between "$(field 'PAGE_FAULTS STAT' 3)" 4000 5000
    contains "$stderr" "only the command is counted"
    refused "--strict" "${denied[@]}" --strict touch started
}

@test "a whole CPU's time is the time that it was busy" {
    needs_two_cpus
    mkdir -p root/proc
    printf 'cpu  0 0 0 0 0 0 0\ncpu0 1 1 1 1 1 1 1\ncpu1 5 0 0 0 0 0 0\n' >root/proc/stat
    printf 'cpu  0 0 0 0 0 0 0\ncpu0 11 2 6 500 90 3 3\ncpu1 5 0 0 700 0 0 0\n' >later
    CORESCOPE_SYSROOT=root run -0 likwid-perfctr -c 0,1 -g OS -O cp later root/proc/stat
    needs_whole_cpus
    [ "$(row 'CPU time [s]')" = 0.2000,0 ]
}

@test "arguments, stdin, stdout and stderr pass through" {
    run -0 likwid-perfctr -g OS -o out.csv printf '[%s]' 'a b' '' '$HOME' '*' "it's" --help -g --
    contains "$output" "[a b][][\$HOME][*][it's][--help][-g][--]"
    run -0 --separate-stderr likwid-perfctr -g PAGE_FAULTS -o out.csv -- sh -c 'cat; echo e >&2' <<<in
    [ "$output $stderr" = "in e" ]
}

@test "the command inherits no descriptor, blocked signal or changed disposition" {
    probe=(sh -c 'ls /proc/$$/fd; exec grep -E "^Sig(Blk|Ign)" /proc/self/status')
    "${probe[@]}" >plain
    likwid-perfctr -g OS -t 1s -o out.csv --save out.run "${probe[@]}" >measured
    diff plain measured
}

@test "the exit status is the command's" {
    run -43 likwid-perfctr -g OS sh -c 'exit 43'
    contains "$output" "Group 1: OS"
    run -139 likwid-perfctr -g OS sh -c 'kill -SEGV $$'
    contains "$output" "Group 1: OS"
    run -127 --separate-stderr likwid-perfctr -g OS no-such-command
    [ -z "$output" ]
    [ ${#stderr_lines[@]} -eq 1 ]
    touch plain
    run -126 likwid-perfctr -g OS ./plain
}

@test "-C pins as likwid-pin does" {
    needs_two_cpus
    run -0 likwid-perfctr -C 1 -g OS sh -c 'grep Cpus_allowed_list /proc/self/status; env'
    contains "$output" $'Cpus_allowed_list:\t1\n'
    contains "$output" "OMP_NUM_THREADS=1"
    OMP_NUM_THREADS=1 run -0 --separate-stderr likwid-perfctr -C 1,0 -g OS -O true
    [ "$(row Event)" = "Counter,HWThread 1" ]
    contains "$stderr" OMP_NUM_THREADS
}

@test "a faulty command line gets one line, and nothing starts" {
    while IFS='|' read -r text options; do
        # shellcheck disable=SC2086
        refused "$text" likwid-perfctr $options touch started
    done <<'END'
CLOCK|-g CLOKC
PAGE_FAULTS|-g PAGE_FAULT:SW0
9999|-C 9999 -g OS
twice|-C N:0@N:0 -g OS
0-24-g|-C 0-24-g FLOPS_DP -t 1s -O
either|-c N -C N:0 -g OS
-g|-C N:0
unit|-g OS -S 10
unit|-g OS -t 0.5
combined|-g OS -t 1s -S 1s
combined|-g OS -m -t 1s
combined|-g OS -m -S 1s
combined|-g OS -r 2 -t 1s
combined|-g OS --execpid --perfpid 1
--arch|-g OS --arch zen4
--record-dir|-g OS --record-dir here
hexadecimal|-g OS --perfflags xyz
GPU|-C N:0 -g FLOPS_SP -G 0 -W FLOPS_SP -m
--bogus|-g OS --bogus
-r|-g OS -r 0
no/such|-g OS -o no/such/out.csv
no/such|-g OS --save no/such/out.run
.csv|-g OS -t 1s -o out.json
END
    refused "name a command" likwid-perfctr -g OS
}

@test "flags that job scripts pass routinely are accepted" {
    run -0 likwid-perfctr -f -M 0 -P -V 0 -s 0x0 -T 100ms --perfflags 0x8 --C N:0 -c N:0 -group OS true
    contains "$output" "Group 1: OS"
    run -0 likwid-perfctr
    contains "$output" "Usage"
}

@test "SIGINT and SIGTERM reach the command, leave no orphan, and the results are printed" {
    for signal in INT:130 TERM:143; do
        rm -f pid
        env --default-signal=INT likwid-perfctr -g OS \
            sh -c 'sleep 600 & echo $! >pid; wait' >out 3>&- &
        wait_until test -s pid
        kill -"${signal%:*}" $!
        status=0
        wait $! || status=$?
        [ "$status" -eq "${signal#*:}" ]
        grep -q 'Page faults' out
        has_ended "$(<pid)"
    done
}

@test "the command does not outlive a killed likwid-perfctr" {
    likwid-perfctr -g OS sh -c 'echo $$ >pid; exec sleep 600' >out 3>&- &
    wait_until test -s pid
    kill -KILL $!
    wait_until has_ended "$(<pid)"
}

# on_512_cpus LIMIT_OPTIONS: each of them stands for the one CPU that the command runs on.
on_512_cpus() {
    local cpu events n
    cpu=$(likwid-pin -q -p -c N:0)
    # Equal events would share a counter, so these differ in a field that the PMU ignores.
    for n in {0..19}; do events+=software/config=2,config1=$n/:SW$n,; done
    HWLOC_SYNTHETIC="pack:4 core:64 pu:2" HWLOC_THISSYSTEM=1 LIKWID_IGNORE_CPUSET=1 \
        KERNEL_CPU=$cpu LD_PRELOAD=$KERNEL \
        prlimit --nofile="$1" taskset -c "$cpu" setpriv "${@:2}" \
        likwid-perfctr -g "${events%,}" -O sh -c 'ulimit -n; exec "$0" feed unused' "$WORK"
}

@test "512 CPUs x 20 events do not run out of descriptors, and the command keeps its limit" {
    [ "$(ulimit -Hn)" -gt 11000 ] || skip "the hard limit on open files is too low"
    run -0 --separate-stderr on_512_cpus 1024:
    [ -z "$stderr" ]
    contains "$output" $'\n1024\n'
    [ "$(grep -cE '^"software.*",SW[0-9]+(,[1-9][0-9]*){512}$' <<<"$output")" -eq 20 ]
}

@test "under a low hard limit they are counted in one column" {
    [ "$(id -u)" -ne 0 ] || drop=(--bounding-set -sys_resource)
    run -0 --separate-stderr on_512_cpus 1024:1024 "${drop[@]}"
    contains "$stderr" "ulimit -Hn"
    [ "$(row Event)" = "Counter,Process" ]
    [ "$(grep -cE '^"software.*",SW[0-9]+,[1-9][0-9]{1,2}$' <<<"$output")" -eq 20 ]
}
