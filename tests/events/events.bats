#!/usr/bin/env bats
load ../support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export HOME=$PWD
}

# explain ARCHITECTURE ARGUMENT: the records, without their header.
explain() {
    likwid-perfctr --arch "$1" --explain -O -g "$2" | tail -n +2
}

@test "--explain -O is plain CSV, with each kind of name and each status" {
    run -1 --separate-stderr likwid-perfctr --arch skylakeX --explain -O \
        -g FP_ARITH_INST_RETIRED_SCALAR_DOUBLE,MEM_LOAD_RETIRED:L1_HIT,r20d1,cpu/event=0xc4/ \
        -g cycles,LLC-stores,page-faults,uncore_imc/cas_count_read/,TEMP_CORE,NO_SUCH_THING
    diff - <(echo "$output") <<'END'
event,counter,pmu,encoding,status
FP_ARITH_INST_RETIRED_SCALAR_DOUBLE,PMC0,cpu,"event=0xc7,umask=0x1",ok
MEM_LOAD_RETIRED:L1_HIT,PMC1,cpu,"event=0xd1,umask=0x1",ok
r20d1,PMC2,cpu,"event=0xd1,umask=0x20",ok
cpu/event=0xc4/,PMC3,cpu,event=0xc4,ok
cycles,PMC0,hardware,config=0x0,ok
LLC-stores,PMC1,hw_cache,config=0x102,ok
page-faults,SW0,software,config=0x2,ok
uncore_imc/cas_count_read/,MBOX0,uncore_imc,"event=0x4,umask=0x3",ok
TEMP_CORE,TMP0,,,absent
NO_SUCH_THING,,,,unknown
END
    contains "$stderr" "unknown event 'NO_SUCH_THING'"
}

@test "--explain runs nothing, and says why an event is absent here" {
    mkdir -p empty/sys/bus/event_source/devices
    CORESCOPE_SYSROOT=$PWD/empty run -0 likwid-perfctr --explain -g CLOCK touch ran
    [ ! -e ran ]
    contains "$output" "| absent |"
    contains "$output" "Absent: this machine has no hardware counters"
    contains "$output" "CPU time [s] = 1.0E-09*SW0"
}

@test "a string in LIKWID's style gets Intel's fixed counters, and others do not" {
    [ "$(explain ICX L1D_REPLACEMENT:PMC0 | cut -d, -f2 | xargs)" = "PMC0 FIXC0 FIXC1 FIXC2 FIXC3" ]
    [ "$(explain CLX L1D_REPLACEMENT:PMC0 | cut -d, -f2 | xargs)" = "PMC0 FIXC0 FIXC1 FIXC2" ]
    [ "$(explain ICX L1D_REPLACEMENT | cut -d, -f2 | xargs)" = PMC0 ]
    [ "$(explain zen3 RETIRED_UOPS:PMC0 | cut -d, -f2 | xargs)" = PMC0 ]
}

@test "the options of uncore counters become the kernel's filters" {
    contains "$(explain broadwellEP LLC_LOOKUP_ANY:CBOX3C1:STATE=0x1:OPCODE=0x182)" \
        'uncore_cbox_3,"event=0x34,umask=0x11,filter_state=0x1,filter_opc=0x182",ok'
}

@test "a hybrid processor has a record for each kind of core that has the event" {
    explain MTL DTLB_LOAD_MISSES_WALK_COMPLETED,MEM_LOAD_RETIRED_L1_HIT | diff - <(
        cat <<'END'
DTLB_LOAD_MISSES_WALK_COMPLETED,PMC0,cpu_core,"event=0x12,umask=0xe",ok
DTLB_LOAD_MISSES_WALK_COMPLETED,PMC0,cpu_atom,"event=0x8,umask=0xe",ok
MEM_LOAD_RETIRED_L1_HIT,PMC1,cpu_core,"event=0xd1,umask=0x1",ok
END
    )
}

@test "the table overrules libpfm4 where that is wrong, and another model's event is absent" {
    contains "$(explain SPR spr::TOPDOWN:BAD_SPEC_SLOTS)" '"event=0xa4,umask=0x4",ok'
    contains "$(explain zen4 skx::L1D:REPLACEMENT)" ",absent"
}

@test "a libpfm4 that cannot be loaded is named, and only its own events need it" {
    echo broken >libpfm.so.4
    export LD_LIBRARY_PATH=$PWD
    contains "$(explain SPR FLOPS_DP)" ",ok"
    run -1 likwid-perfctr --arch zen4 -H -g skx::L1D:REPLACEMENT
    contains "$output" "libpfm4's event names are missing ($PWD/libpfm.so.4: "
}

@test "what is wrong gets one line, with near names" {
    while IFS='|' read -r architecture argument message; do
        run -1 --separate-stderr likwid-perfctr --arch "$architecture" -H -g "$argument"
        [ "$output" = "" ]
        [ "${#stderr_lines[@]}" -eq 1 ]
        contains "$stderr" "$message"
    done <<'END'
SPR|FLOP_DP|did you mean FLOPS_DP,
SPR|mem|did you mean MEM
SPR|CAS_COUNT_RDD:MBOX0C0|unknown event 'CAS_COUNT_RDD' for the architecture SPR; did you mean CAS_COUNT_RD?
SPR|cylces,instructions|did you mean CYCLES
generic|FLOPS_DP|for the architecture generic; likwid-perfctr -a lists the groups
SPR|UOPS_ISSUED_ANY:PMC0:INVERTED|option 'INVERTED': there is no such option
SPR|UOPS_ISSUED_ANY:PMC0:THRESHOLD|it needs a hexadecimal value
SPR|UOPS_ISSUED_ANY:PMC0:ANYTHREAD|the counters of this event do not have it
SPR|UOPS_ISSUED_ANY:PMC0:THRESHOLD=0x100|the value is too large
SPR|,|names no group or event
zen9|MEM|unknown architecture 'zen9'; there are: ADL,
END
}

@test "-e and -E have LIKWID's layout, and each listed event resolves" {
    run -0 likwid-perfctr --arch zen3 -e
    [[ ${lines[0]} =~ ^This\ architecture\ has\ [0-9]+\ counters\.$ ]]
    contains "$output" $'\nPMC5, '
    contains "$output" $'\nRETIRED_SSE_AVX_FLOPS_ALL, 0x3, 0xF, PMC\n'
    local names
    names=$(sed '1,/^Event tags/d; s/,.*//' <<<"$output" | paste -sd,)
    run -0 likwid-perfctr --arch zen3 --explain -O -g "$names"
    [ "${#lines[@]}" -gt 200 ]

    run -0 likwid-perfctr --arch ICX -E cas_count_r
    [ "${lines[0]}" = "Found 5 event(s) with search key cas_count_r:" ]
    [ "${lines[1]}" = "CAS_COUNT_RD, 0x4, 0xF, MBOX" ]
    contains "$output" $'\nMBOX7C3, '
    lacks "$output" PMC0
}
