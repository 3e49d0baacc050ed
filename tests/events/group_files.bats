#!/usr/bin/env bats
load ../support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export HOME=$PWD
    SAMPLE=$BATS_TEST_DIRNAME/STALLS.txt
}

@test "a file with counter options works by its path" {
    run -0 likwid-perfctr --arch skylakeX --explain -O -g "$SAMPLE"
    contains "$output" 'PMC0:EDGEDETECT,cpu,"event=0xe,umask=0x1,inv=0x1,cmask=0x1,edge=0x1",ok'
    contains "$output" 'CAS_COUNT_RD,MBOX0C0,uncore_imc_0,"event=0x4,umask=0x3",ok'
    run -0 likwid-perfctr --arch skylakeX -H -g "$SAMPLE"
    [ "$output" = $'Group STALLS:\nAn episode is a run of cycles in which nothing is issued.' ]
}

@test "a group in the home folder is measured, listed, and wins over a shipped one" {
    local folder
    folder=.likwid/groups/$(likwid-perfctr -i | awk '/^CPU short:/ { print $3 }')
    mkdir -p "$folder"
    printf '%s\n' 'SHORT My own' EVENTSET 'SW0 PAGE_FAULTS' METRICS 'Three (3*SW0+3)/(SW0+1)' \
        >"$folder/CLOCK.txt"
    echo nonsense >"$folder/BROKEN.txt"
    run -0 --separate-stderr likwid-perfctr -C 0 -O -g CLOCK true
    [ "$(csv_value Three 2 <<<"$output")" = 3 ]
    run -0 likwid-perfctr -a
    contains "$output" $' CLOCK\tMy own\n'
    contains "$output" $' BROKEN\t[not available here] '
    [ "$(grep -c ' CLOCK' <<<"$output")" -eq 1 ]
}

@test "a file as Windows or an editor saves it gives the same group" {
    likwid-perfctr --arch CLX --explain -g "$SAMPLE" >expected
    for change in 's/$/\r/' '1s/^/\xef\xbb\xbf/' '/^[FPM].*C[0-9]/s/ /\t/' '/^$/d' G 's/^/  /' \
        's/^\(EVENTSET\|METRICS\|LONG\)$/\L&/' '1i My group, from the wiki'; do
        sed "$change" "$SAMPLE" >STALLS.txt
        run -1 cmp -s "$SAMPLE" STALLS.txt
        likwid-perfctr --arch CLX --explain -g STALLS.txt | diff expected -
    done
}

@test "a fault is named with its file and line" {
    while IFS='|' read -r change message; do
        sed "$change" "$SAMPLE" >BAD.txt
        run -1 --separate-stderr likwid-perfctr --arch CLX -H -g BAD.txt
        contains "$stderr" "$message"
    done <<'END'
4s/ANY/AMY/|BAD.txt:4: unknown event 'INSTR_RETIRED_AMY' for the architecture CLX; did you mean
4s/ .*//|BAD.txt:4: expected a counter and an event
6s/PMC1/FIXC0/|BAD.txt:6: the counter FIXC0 is used twice
5s/EDGEDETECT/EDGY/|BAD.txt:5: UOPS_ISSUED_STALL_CYCLES: option 'EDGY'
11s/PMC1/PMC2/|BAD.txt:11:
11s,/, / ,|BAD.txt:11: a formula must be one word
11s,/, -,|BAD.txt:11: a formula must be one word
11s,/, +,|BAD.txt:11: a formula must be one word
/EVENTSET/d|BAD.txt is not a group file
END
    run -1 likwid-perfctr -g MISSING.txt touch ran
    contains "$output" "MISSING.txt: No such file"
    [ ! -e ran ]
}

@test "a formula may start with its sign where the name does not end in an operand" {
    printf '%s\n' EVENTSET 'SW0 PAGE_FAULTS' METRICS 'Debt -(SW0+1)/(SW0+1)' >SIGN.txt
    run -0 --separate-stderr likwid-perfctr -C 0 -O -g SIGN.txt true
    [ "$(csv_value Debt 2 <<<"$output")" = -1 ]
}

@test "a formula gets the fixed counters that it uses, though the event set lacks them" {
    printf '%s\n' EVENTSET 'PMC0 UOPS_ISSUED_ANY' METRICS 'Per cycle PMC0/FIXC1' >FIXED.txt
    run -0 likwid-perfctr --arch skylakeX --explain -O -g FIXED.txt
    contains "$output" CPU_CLK_UNHALTED_CORE,FIXC1,
    lacks "$output" FIXC0
}

@test "an event that only E-cores have is listed with their code" {
    run -0 likwid-perfctr --arch MTL -E FP_FLOPS_RETIRED_FP64
    contains "$output" "FP_FLOPS_RETIRED_FP64, 0xC8, 0x1, PMC"
}

@test "REQUIRE_NOHT refuses a group while SMT is on" {
    printf '%s\n' REQUIRE_NOHT EVENTSET 'SW0 TASK_CLOCK' >ALONE.txt
    mkdir -p root/sys/devices/system/cpu/smt
    echo 1 >root/sys/devices/system/cpu/smt/active
    CORESCOPE_SYSROOT=$PWD/root run -1 likwid-perfctr --explain -g ALONE.txt
    contains "$output" "needs SMT to be off"
    echo 0 >root/sys/devices/system/cpu/smt/active
    CORESCOPE_SYSROOT=$PWD/root run -0 likwid-perfctr --explain -g ALONE.txt
}

# bats test_tags=nosan
@test "a file works up to each limit, and is refused beyond it, in little memory" {
    ulimit -v 262144
    group() {
        echo EVENTSET && seq -f 'PMC%g RETIRED_UOPS' "$1"
        echo METRICS && seq -f 'Sum PMC1+PMC%g' "$2"
    }
    group 1024 1024 >FULL.txt
    group 1025 1 >EVENTS.txt
    group 1024 1025 >METRICS.txt
    run -0 likwid-perfctr --arch zen4 -H -g FULL.txt
    run -1 likwid-perfctr --arch zen4 -H -g EVENTS.txt
    contains "$output" "EVENTS.txt:1026: more than the limit of 1024 events"
    run -1 likwid-perfctr --arch zen4 -H -g METRICS.txt
    contains "$output" "more than the limit of 1024 metrics"
    run -1 likwid-perfctr --arch zen4 -H -g /dev/stdin < <(
        printf '%s\n' EVENTSET 'UMC*C0 CAS_CMD_RD' METRICS && seq -f 'Sum UMC*C0+UMC*C0+%g' 1024
    )
    contains "$output" "the formulas together are longer than the limit of 131072 bytes"
    run -1 likwid-perfctr --arch zen4 -H -g /dev/stdin < <(yes "# endless")
    contains "$output" limit
}
