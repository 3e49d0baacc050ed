#!/usr/bin/env bats
# Nothing is lost, however the program or the tool ends.
# shellcheck disable=SC2016
load ../support/common
load markers

setup_file() { build_drive; }

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    needs_perf_event
}

# killed_run FOLDER WORD...: the program ends by killing the tool, and then itself.
killed_run() {
    run -137 likwid-perfctr -C N:0 -g "$FAULT_EVENT" -m --record-dir "$1" "$DRIVE" "${@:2}" \
        shell='kill -KILL $(($(ps -o ppid= $PPID))) $PPID'
}

# on_small_disk KILOBYTES WORD...: as marked, with the records on a disk of that size.
on_small_disk() {
    unshare --mount true 2>/dev/null || skip "a small disk needs root, for a mount namespace"
    mkdir -p disk
    run -1 --separate-stderr unshare --mount sh -c 'mount -t tmpfs -o "size=$0k" none disk && "$@"' \
        "$1" likwid-perfctr -C N:0 -g "$FAULT_EVENT" -m -O --record-dir disk "$DRIVE" "${@:2}"
}

@test "finished regions outlast exit, _exit, a crash and SIGKILL, and open ones are flagged" {
    ulimit -c 0
    export ASAN_OPTIONS=${ASAN_OPTIONS:-}:handle_segv=0
    for ending in 43:exit=43 7:_exit=7 134:signal=6 139:signal=11 137:signal=9; do
        marked "-${ending%:*}" init +done touch=1000 -done +open touch=300 -open \
            +open touch=2000 +inner touch=500 -inner "${ending#*:}"
        has_region "done" 1 1000
        has_region open 1 300
        has_region inner 1 500
        [ "$(cells open "still open")" = yes ]
        [ -z "$(cells "done" "still open")" ]
        [ "$(warnings "'open': still open")" = 1 ]
    done
}

@test "a region that never finished has no numbers" {
    marked +a touch=100
    [ "$(cells a "call count") $(cells a PAGE_FAULTS) $(cells a "RDTSC Runtime [s]")" = "0 - -" ]
}

@test "each reason for having no regions has its own message" {
    run -127 likwid-perfctr -C N:0 -g TIME -m ./missing
    lacks "$output" marker
    run -0 --separate-stderr likwid-perfctr -C N:0 -g TIME -m true
    contains "$stderr" -DLIKWID_PERFMON
    marked init close
    contains "$stderr" "ran no region"
}

@test "a clean run leaves no files, and the records are private meanwhile" {
    umask 0
    look='stat -c mode,%a "$CORESCOPE_RECORDS" "$CORESCOPE_RECORDS"/*; echo "in,$CORESCOPE_RECORDS"'
    marked +a -a shell="$look"
    [ "$(grep ^mode <<<"$output" | xargs)" = "mode,700 mode,600 mode,600" ]
    [ ! -e "$(csv_value in 2 <<<"$output")" ]
    run -0 likwid-perfctr -g TIME -m --record-dir "new/a b" "$DRIVE" cd=/ +a -a shell="$look"
    contains "$output" "in,$PWD/new/a b/"
    [ -z "$(ls -A "new/a b")" ]
}

@test "--recover reads what a killed tool left, as often as asked" {
    killed_run kept +a touch=1000 -a forks=1 [ +a touch=500 -a ] +open
    for _ in 1 2; do
        run -0 --separate-stderr likwid-perfctr --recover kept -O
        has_region a 2 1500
        contains "$stderr" "'open': still open"
    done
}

# The record has a socket's energy, two threads and a SWITCH. The tables are those of its release.
@test "--recover reads a record of format 1 as its release did" {
    mkdir kept
    cp "$BATS_TEST_DIRNAME"/format-1/*.live kept
    run -0 --separate-stderr likwid-perfctr --recover kept -O
    diff "$BATS_TEST_DIRNAME/format-1/tables.csv" - <<<"$output"
    has_region a 2 1500
}

# It has the CPUs in reverse, a group that is named twice, an absent event and declared work.
@test "--recover reads a record of format 2 as its writer did" {
    mkdir kept
    cp "$BATS_TEST_DIRNAME"/format-2/*.live kept
    run -0 --separate-stderr likwid-perfctr --recover kept -O
    diff "$BATS_TEST_DIRNAME/format-2/tables.csv" - <<<"$output"
    has_region a 2 1500
    contains "$stderr" "INSTR_RETIRED_ANY not measured: this machine has no hardware counters"
}

@test "--recover takes the latest run, and names the others" {
    killed_run kept +a touch=1000 -a
    killed_run kept +a touch=300 -a
    run -0 --separate-stderr likwid-perfctr --recover kept -O
    has_region a 1 300
    run -0 likwid-perfctr --recover "${stderr##*--recover }" -O
    has_region a 1 1000
}

@test "--recover leaves out what another user put into a shared folder" {
    [ "$(id -u)" = 0 ] || skip "another user's files need root"
    killed_run kept +a touch=1000 -a
    killed_run other +a touch=300 -a
    chown -R 65534 other/*
    mv other/* kept
    run -0 --separate-stderr likwid-perfctr --recover kept -O
    has_region a 1 1000
    contains "$stderr" "another user's"
}

@test "--recover refuses a folder without records, and reads a damaged one as far as it can" {
    mkdir empty
    for folder in empty missing; do
        run -1 --separate-stderr likwid-perfctr --recover $folder
        [[ -z $output && ${#stderr_lines[@]} = 1 && $stderr == *$folder* ]]
    done
    killed_run kept +a touch=1000 -a tags=1000
    truncate -s 30000 kept/*/*.live
    run -1 --separate-stderr likwid-perfctr --recover kept -O
    has_region a 1 1000
    contains "$stderr" "cut short"
}

@test "a disk that fills gives an error and the regions so far, and the program runs on" {
    on_small_disk 128 +a touch=1000 -a tags=5000 +a touch=1000 -a get=t4999
    contains "$stderr" "No space left on device"
    has_region a 2 2000
    contains "$output" get,1,
}

@test "a disk with no room for a record gives an error, and the program runs on" {
    on_small_disk 12 +a -a get=a
    contains "$stderr" "No space left on device"
    contains "$output" get,1,
}

@test "a limit on file size gives an error, not a signal" {
    run -1 --separate-stderr prlimit --fsize=65536 likwid-perfctr -C N:0 -g TIME -m "$DRIVE" \
        tags=5000 get=t4999
    contains "$stderr" "File too large"
    contains "$output" get,1,
}

@test "a --record-dir that cannot be made is refused before the program starts" {
    touch file
    run -1 likwid-perfctr -g TIME -m --record-dir file/records touch started
    [ ! -e started ]
}
