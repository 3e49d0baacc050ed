#!/usr/bin/env bats
# Samples keep their names and are not lost, and the program is not harmed, however it lives.
load sampling

setup_file() { plain lives lives.c; }

setup() {
    needs_perf_event
    cd "$BATS_TEST_TMPDIR" || return
    PATH=$BATS_FILE_TMPDIR:$PATH
    LIVES=$BATS_FILE_TMPDIR/lives
    SAMPLE=(tau_exec -ebs_period=1000 -ebs_resolution=function)
}

# has ROUTINE [FILE] [TIMES]: 100 ms are 100 samples.
has() { between "$(own "$1" "${2:-}")" "$((75 * ${3:-1}))" "$((125 * ${3:-1}))"; }

variant() { cc -O2 -g -pthread -D_GNU_SOURCE -o "$1" "$OWN_PROGRAMS/lives.c" "${@:2}"; }

@test "a program that is rebuilt while it runs keeps its names, with a build ID or without" {
    for id in sha1 none; do
        variant app "-Wl,--build-id=$id"
        variant next "-Wl,--build-id=$id" -DFIRST=never
        run -0 "${SAMPLE[@]}" ./app shell 'mv next app'
        equal "$output $(own never)" " 0"
        has first
    done
}

@test "what a killed program left gets no names from a later build" {
    for id in sha1 none; do
        variant app "-Wl,--build-id=$id"
        PROFILEDIR=$id run -137 "${SAMPLE[@]}" ./app dump
        variant app "-Wl,--build-id=$id" -DFIRST=never
        run -0 tau_recover -o "$id/recovered" "$id"
        contains "$output" "app was rebuilt"
        equal "$(own never "$id/recovered/profile.0.0.0")" 0
        has "UNRESOLVED .*/app" "$id/recovered/profile.0.0.0"
    done
}

@test "a plug-in does not lend its names to the one that had its path and address" {
    for id in sha1 none; do
        variant plugin.so -shared -fPIC "-Wl,--build-id=$id" -DFIRST=replaced
        variant next.so -shared -fPIC "-Wl,--build-id=$id" -DFIRST=kept
        "${SAMPLE[@]}" lives plugins
        has kept
        has "UNRESOLVED .*/plugin.so"
    done
}

@test "functions of a file without a build ID get no names from a later build" {
    tau_cc.sh -D_GNU_SOURCE -Wl,--build-id=none -o app "$OWN_PROGRAMS/lives.c"
    run -137 ./app dump
    equal "$(calls first)" 1
    tau_cc.sh -D_GNU_SOURCE -Wl,--build-id=none -o app "$OWN_PROGRAMS/lives.c" -DFIRST=never
    run -0 tau_recover .
    contains "$output" "app was rebuilt"
    equal "$(calls never recovered/profile.0.0.0)" ""
}

@test "the last samples are there after _exit(), a crash, SIGUSR1 and exec()" {
    run -0 "${SAMPLE[@]}" lives _exit
    has first
    TAU_TRACK_SIGNALS=1 run -134 "${SAMPLE[@]}" lives crash
    has first
    run -137 "${SAMPLE[@]}" lives dump
    has first
    run -0 "${SAMPLE[@]}" lives exec "$LIVES"
    has first "" 2
    has second
    equal "$(rows | cut -d'|' -f1 | grep -E 'first|second' | sort | uniq -d)" ""
}

@test "a daemon and its parent keep their samples" {
    # The daemon holds the pipe until it has ended.
    run -0 "${SAMPLE[@]}" lives daemon
    has first
    has second profile.0.1.0
}

@test "samples outlast the removal of their folder" {
    PROFILEDIR=out run -0 "${SAMPLE[@]}" lives shell 'exec env -i rm -r out'
    has first out/profile.0.0.0
    has second out/profile.0.0.0
    no_leftovers
}

@test "a limit on file size leaves the program and its samples whole" {
    for blocks in 10000 300; do
        run -0 bash -c "ulimit -f $blocks && exec \"\$@\"" - "${SAMPLE[@]}" lives
        has first
    done
}

# bats test_tags=nosan
@test "a program that adopts orphans sees only its own children" {
    run -0 timeout -s KILL 60 "${SAMPLE[@]}" "$LIVES" adopt
    equal "$output" "2 children"
    has second profile.0.1.0
}

# bats test_tags=nosan
@test "so does the first process of a PID namespace, with its own /proc or without" {
    unshare -pf --mount-proc true || skip "no PID namespaces"
    for proc in --mount-proc --fork; do
        run -0 timeout -s KILL 60 unshare -pf --kill-child "$proc" "${SAMPLE[@]}" "$LIVES" adopt
        equal "$output" "2 children"
        has first
    done
}

# bats test_tags=nosan
@test "a thread with the smallest stack may fork" {
    run -0 "${SAMPLE[@]}" lives small
    has second profile.0.1.0
}

@test "a collector that is stopped or killed does not hold the program up" {
    # The number of the collector is at byte 16 of its file.
    for signal in STOP KILL; do
        run -0 timeout -s KILL 15 "${SAMPLE[@]}" lives shell \
            "od -An -td4 -j16 -N4 corescope-*+\$PPID-*.samples >number; kill -$signal \$(cat number)"
        [ "$signal" = KILL ] || kill -KILL "$(xargs <number)"
        contains "$output" "the latest samples are missing"
        equal "$(calls taupreload_main)" 1
    done
}

@test "samples without builds, as the first release left them, still open" {
    tau_recover -o . "$SOURCE_DIR/tests/sampling/format-1"
    # That release's own tau_recover gave this sum.
    equal "$(own '.*')" 100
}
