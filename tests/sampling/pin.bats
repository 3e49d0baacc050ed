#!/usr/bin/env bats
# tau_pin. Probes go only into files that these tests have built.
load sampling

setup_file() {
    build_routines
    plain split split.c
    COMPILER=c++ plain throwing throwing.cpp
}

pin() {
    needs_uprobes
    run -0 --separate-stderr tau_pin "$@"
}

@test "all routines of the program are counted exactly" {
    TAU_CALLPATH=1 pin routines plain 500
    equal "$output" "done"
    equal "$(calls main) $(calls work) $(calls solve_step) $(calls leaf)" "1 1 500 1000"
    equal "$(child_calls solve_step) $(calls "solve_step => leaf")" "1000 1000"
    adds_up
    contains "$stderr" "over 5% of the time of these routines"
    contains "$stderr" leaf
}

@test "times end where a routine does: at a tail call's return, and at longjmp()" {
    pin routines times 1
    between "$(inclusive nap)" 20000 1e9
    between "$(exclusive solve_slowly)" 40000 1e9
    equal "$(child_calls solve_slowly)" 1
    between "$(exclusive main)" 200000 1e9
    lacks "$stderr" solve_slowly
}

@test "recursion, loops at an entry, switches and libraries" {
    TAU_CALLPATH=1 pin -r '.*' -r 'libfoo.so!*' -- routines shapes 10
    equal "$(calls descend) $(calls "descend => descend") $(calls count_down)" "20 9 10"
    equal "$(calls pick) $(child_calls pick)" "60 30"
    equal "$(calls "pick => library_call") $(calls library_helper)" "10 20"
    adds_up
}

@test "each thread has its own counts" {
    pin routines threads 1000
    for thread in 1 2 3; do
        equal "$(calls leaf "profile.0.0.$thread")" 2000
    done
    equal "$(calls leaf)" ""
}

counts_of_children() {
    for context in 1 2 3; do calls solve_step "profile.0.$context.0"; done | sort -n | xargs
}

@test "each forked child has its own counts" {
    pin routines fork 500
    equal "$(counts_of_children)" "500 1000 1500"
}

@test "C++ exceptions pass through probed routines, and end them" {
    pin -r 'geo::*' -r main throwing
    equal "$output" "caught 50"
    equal "$(calls "geo::middle(int)") $(calls "geo::thrower(int)")" "100 100"
    equal "$(child_calls main)" 100
    between "$(exclusive main)" 300000 1e9
}

@test "Go's calls count once, though stacks move and goroutines change threads" {
    command -v go || skip "there is no Go compiler"
    GOCACHE=$PWD/cache CGO_ENABLED=0 go build -o goroutines "$OWN_PROGRAMS/goroutines.go"
    TAU_CALLPATH=1 pin -r 'main.*' ./goroutines
    cat profile.0.0.* >all
    sum() { "$1" "$2" all | awk '{ sum += $1 } END { printf "%d", sum }'; }
    equal "$(sum calls main.cold) $(sum calls main.deep) $(sum calls main.quit)" "20 1020 20"
    equal "$(sum calls "main.cold => main.deep") $(sum calls "main.deep => main.deep")" "20 1000"
    equal "$(sum calls "main.main.func1 => main.survive") $(sum calls main.fail)" "40 40"
    equal "$(calls ".TAU application")" 1
    # All the others have ended before the main goroutine's sleep, whose length it prints.
    local slept=${stderr_lines[0]} whole
    whole=$(sum inclusive main.main)
    between "$whole" "$slept" 1e9
    between "$(sum inclusive main.quit)" 0 $((20 * (whole - slept)))
}

# bats test_tags=nosan
@test "without the tracing file system, other processes' calls stay out" {
    needs_uprobes
    [ ! -e /sys/kernel/tracing/uprobe_events ] || skip "the tracing file system is mounted"
    timeout 60 routines plain 1000000000 3>&- &
    run strace -o trace -e trace=fsopen -e inject=fsopen:error=ENOSYS \
        tau_pin -r solve_step routines fork 100
    kill $!
    contains "$(cat trace)" INJECTED
    equal "$status $(counts_of_children)" "0 100 200 300"
    [ ! -e profile.0.4.0 ]
}

@test "the exit status is the program's, and a killed one has its profile" {
    needs_uprobes
    run -7 tau_pin -r leaf routines fail 1
    PROFILEDIR=deep/down run -137 tau_pin -r leaf routines killed 5
    equal "$(calls leaf deep/down/profile.0.0.0)" 10
    run -127 tau_pin no-such-program
}

@test "an ordinary user gets sampled times, and is told that there are no counts" {
    needs_perf_event ordinary
    run -0 --separate-stderr as_ordinary_user tau_pin -r inner -r light split plain 300
    contains "$stderr" "sampled instead"
    contains "$stderr" "there are no call counts"
    between "$(percent "$(exclusive inner)" "$(exclusive light)")" 67 73
    equal "$(calls heavy)" ""
    equal "$(pprof | awk '$7 == "inner" { print $4, $5, $6 }')" "- - -"
}

@test "sampling covers a static program, its threads, its children and its call paths" {
    needs_perf_event
    plain static split.c -static
    TAU_CALLPATH=1 run -0 tau_pin --sample -r inner -r heavy static threads 100
    for thread in 1 2 3; do
        between "$(exclusive "inner => heavy" "profile.0.0.$thread")" 50000 120000
    done
    equal "$(calls heavy) $(group heavy profile.0.0.1)" " TAU_UNCOUNTED"
    run -0 tau_pin --sample -r heavy -r light static fork 100
    between "$(exclusive heavy profile.0.1.0)" 50000 120000
    between "$(exclusive light)" 20000 60000
    between "$(inclusive ".TAU application")" 70000 1e9
    no_leftovers
}

@test "samples outlast a tau_pin that is killed" {
    needs_perf_event
    tau_pin --sample -r heavy split plain 100000 3>&- &
    for _ in {1..300}; do
        if pprof 2>/dev/null | grep -q heavy; then break; fi
        sleep 0.1
    done
    kill -KILL $!
    wait $! || true
    tau_recover .
    between "$(exclusive heavy recovered/profile.0.0.0)" 1000 1e9
}

@test "--list shows what rules choose" {
    equal "$(tau_pin --list -r 'solve*' routines | sort | xargs)" \
        "routines!solve_slowly routines!solve_step"
    equal "$(tau_pin --list -r 'l?af' -r 'libfoo.so!*_call' routines | xargs)" \
        "routines!leaf libfoo.so.1!library_call"
    equal "$(tau_pin --list -r "$BATS_FILE_TMPDIR/libfoo.so.1!*helper" split)" \
        "libfoo.so.1!library_helper"
    equal "$(tau_pin --list -r geo::middle throwing)" "throwing!geo::middle(int)"
    omits libfoo tau_pin --list routines
    [ ! -e profile.0.0.0 ]
}

@test "what cannot be measured is refused before the program starts" {
    run -1 tau_pin -r leaf -r 'nothing*' routines plain 1
    equal "$output" "tau_pin: the rule 'nothing*' matches no routine of $(realpath \
        "$BATS_FILE_TMPDIR/routines") or its libraries"
    run -1 tau_pin -r 'libbar.so!*' routines plain 1
    contains "$output" "matches no library"
    run -1 tau_pin -r 'libfoo.so!' routines plain 1
    contains "$output" "neither ROUTINE nor LIBRARY!ROUTINE"
    strip -o bare "$BATS_FILE_TMPDIR/split"
    run -1 tau_pin ./bare plain 1
    contains "$output" "is stripped"
    run -1 tau_pin -r heavy ./bare plain 1
    contains "$output" "is stripped"
    PROFILEDIR=/dev/null/x run -1 tau_pin routines plain 1
    lacks "$output" "done"
    run -1 tau_pin -r leaf
    contains "$output" "name a program"
}

@test "-n hands the rules and the arguments to the launcher as they are" {
    printf '#!/bin/sh\nprintf "%%s\\n" "$@"\n' >launcher && chmod +x launcher
    run -0 tau_pin -n 3 --mpirun ./launcher -r 'solve*' routines 'a b;'
    equal "${lines[*]:0:2}|${lines[*]:3:3}|${lines[6]}" "-n 3|-r=solve* -- routines|a b;"
}

@test "tau.conf takes effect, and settings that have none get a note" {
    settings=(TAU_{COMPENSATE,CALLSITE,COMM_MATRIX,PROFILE_PHASE}"=1" TAU_PROFILE=0
        TAU_TRACK_{POWER,HEAP,MEMORY_FOOTPRINT,SIGNALS}"=1")
    run -0 tau_pin --sample routines plain 1
    lacks "$output" "no effect"
    run -0 --separate-stderr env "${settings[@]}" tau_pin --sample routines plain 1
    for name in "${settings[@]%=*}"; do
        grep -q "^tau_pin: $name .*no effect" <<<"$stderr"
    done
    echo PROFILEDIR=configured >tau.conf
    run -0 tau_pin --sample routines plain 1
    [ -e configured/profile.0.0.0 ]
}
