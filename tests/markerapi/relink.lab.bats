#!/usr/bin/env bats
# Programs that were built against Debian's LIKWID run on this library as they are.
load ../support/common
load markers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    needs_perf_event
    cc -D_GNU_SOURCE -pthread "$BATS_TEST_DIRNAME/programs/old.c" -DLIKWID_PERFMON -llikwid -o old
    contains "$(objdump -p old)" liblikwid.so.5.2
    omits "$INSTALLED" ldd old
}

@test "under likwid-perfctr -m, with nothing set by the user" {
    run -0 --separate-stderr likwid-perfctr -C N:0 -g "$FAULT_EVENT" -m -O ./old
    has_region old 3 3000
    contains "$output" "3 calls"
}

@test "by LD_LIBRARY_PATH and the variables alone" {
    LD_LIBRARY_PATH=$INSTALLED/lib LIKWID_EVENTS="$FAULT_EVENT" LIKWID_THREADS=0 LIKWID_MODE=1 \
        LIKWID_FILEPATH=result.txt ./old
    read -r _ _ _ calls _ _ faults < <(tail -1 result.txt)
    [ "$calls" = 3 ]
    about "$faults" 3000
}

# The two that are left out belong to its Lua commands and to its assembly.
@test "every function that it exports is here too" {
    exported() { nm -D --defined-only --without-symbol-versions "$1" | awk '$2 == "T" { print $3 }'; }
    exported "$INSTALLED/lib/liblikwid.so" >ours
    exported "$(cc -print-file-name=liblikwid.so)" >theirs
    equal "$(grep -vxFf ours theirs | LC_ALL=C sort | xargs)" "_loadData luaopen_liblikwid"
}
