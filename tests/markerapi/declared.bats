#!/usr/bin/env bats
# Work that a region declares.
load ../support/common
load markers

setup_file() { build_drive; }
setup() { cd "$BATS_TEST_TMPDIR" || return; }

# declared WORD...: runs drive with time alone. Declared work is then group 2.
declared() { run -0 --separate-stderr likwid-perfctr -C N:0 -g TIME -m -O "$DRIVE" "$@"; }
amounts() { echo "$(total "$1" DECLARED_FLOPS 2) $(total "$1" DECLARED_BYTES 2)"; }

@test "declared work gives rates and an intensity without any counter" {
    declared repeat=4 [ +a work=5e6,2e7,a sleep=25 -a ] +plain -plain
    [ "$(amounts a)" = "20000000 80000000" ]
    seconds=$(cells a "RDTSC Runtime [s]" 2)
    near "$(csv_value "Declared [MFLOP/s]" 2 <<<"$output")" "$(awk "BEGIN { print 20 / $seconds }")" 0.1
    near "$(csv_value "Declared bandwidth [MBytes/s]" 2 <<<"$output")" \
        "$(awk "BEGIN { print 80 / $seconds }")" 0.1
    near "$(csv_value "Declared intensity [FLOP/Byte]" 2 <<<"$output")" 0.25 0
    lacks "$output" "Region plain,Group 2"
}

@test "it may be declared before, in or after a pass, by each thread and child" {
    declared work=1,0,a +a work=2,0,a -a work=4,0,a serial=2 [ +a work=8,0,a -a ] \
        forks=1 [ +a work=32,0,a -a ]
    [ "$(amounts a)" = "55 -" ]
    [ "$(csv_value "Declared intensity [FLOP/Byte]" 2 <<<"$output")" = - ]
}

@test "it finds a region that runs at another depth, and a note tells if the thread never ran it" {
    declared work=5,6,a +outer +a -a -outer
    [ "$(amounts a)" = "5 6" ]
    lacks "$stderr" "left out"
    declared work=5,6,a threads=1 [ +a -a ]
    contains "$stderr" "some declared work is left out"
}

@test "RESET drops it, and so does a pass that never ends" {
    declared +a work=100,100,a -a reset=a +a work=1,2,a -a +b work=3,4,b -b +b work=50,50,b
    [ "$(amounts a), $(amounts b)" = "1 2, 3 4" ]
}

@test "a recursion counts the work of every level" {
    declared +a work=1,1,a +a work=2,2,a +a work=4,4,a -a -a -a
    [ "$(amounts a)" = "7 7" ]
}

@test "an amount that is negative or no number is refused, with one warning" {
    declared +a work=-1,0,a status work=0,nan,a status work=inf,0,a status work=1,1,a -a
    [ "$(grep -c status,-14 <<<"$output") $(amounts a)" = "3 1 1" ]
    [ "$(warnings "'a'")" = 1 ]
}

@test "it stands beside what is measured, in whichever group SWITCH has chosen" {
    needs_perf_event
    run -0 likwid-perfctr -C N:0 -g "$FAULT_EVENT" -g TIME -m -O "$DRIVE" \
        +a work=1,1,a touch=500 sleep=20 -a switch +a work=2,2,a sleep=20 -a
    has_region a 1 500
    [ "$(cells a DECLARED_FLOPS 3) $(cells a "call count" 3)" = "3 2" ]
    between "$(cells a "RDTSC Runtime [s]" 3)" 0.04 60
}

@test "C++ declares it through the scope guard" {
    cat >scope.cpp <<'END'
#include <likwid-marker.h>
int main() { likwid::ScopedRegion region("a"); region.declareWork(6, 48); }
END
    compile scope scope.cpp -DLIKWID_PERFMON -llikwid
    run -0 likwid-perfctr -C N:0 -g TIME -m -O ./scope
    [ "$(amounts a)" = "6 48" ]
}

@test "outside the tool the call does nothing" {
    run -0 "$DRIVE" work=1,1,a status
    [ "$output" = status,-14 ]
}
