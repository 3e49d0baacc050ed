#!/usr/bin/env bats
# The vendors' names under the kernel's drivers. tests/lab/README.md has the true values.
load ../support/common
load ../support/lab
load ../perfctr/perfctr

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    in_x86_guest skx <<'GUEST'
measure="likwid-perfctr -C 0 -O -g"
keep skx $measure UNC_M_ACT_COUNT.WR,PRE_COUNT_RD:MBOX2C0,unc_upi_txl_flits.non_data\
,UNC_CHA_TOR_INSERTS.IA_MISS_DRD,LLC_LOOKUP_WRITE:CBOX3C0 sleep 2
keep filters $measure UNC_CHA_TOR_INSERTS.IA_MISS_DRD,UNC_CHA_TOR_INSERTS.IA_MISS_RFO sleep 2
keep misspelt likwid-perfctr -C 0 -g uncore_cha/event=0x35,filter_opc=0/ true
GUEST
    in_x86_guest spr <<'GUEST'
keep spr likwid-perfctr -C 0 -O -g UNC_CHA_TOR_INSERTS.IA_MISS_DRD,UNC_M_ACT_COUNT.ALL sleep 2
GUEST
}

# result NAME: sets $output as that run left it. It must have succeeded.
result() {
    cd "$BATS_FILE_TMPDIR" || return
    cat "$1.out" "$1.err"
    output=$(<"$1.out")
    [ "$(<"$1.status")" = 0 ]
}

# counts EVENT RATE: so many for each millisecond of the runtime.
counts() {
    near "$(field "$1" 3)" "$(awk -v rate="$2" -v seconds="$(field 'Runtime (RDTSC) [s]' 3)" \
        'BEGIN { print rate * seconds * 1000 }')" 2
}

@test "Skylake-SP: a name counts on all units of its PMU, or on the counter's" {
    result skx
    counts UNC_M_ACT_COUNT.WR $((0x0102 * (1 + 2 + 3 + 4 + 5 + 6)))
    counts PRE_COUNT_RD $((0x0204 * 3))
    counts unc_upi_txl_flits.non_data $((0x0297 * (1 + 2 + 3)))
    counts UNC_CHA_TOR_INSERTS.IA_MISS_DRD $((0x3521 * (1 + 2 + 3 + 4)))
    counts LLC_LOOKUP_WRITE $((0x3405 * 4))
}

@test "Skylake-SP: two filters reach the unit's one register, so their events take turns" {
    result filters
    counts UNC_CHA_TOR_INSERTS.IA_MISS_DRD $((0x3521 * 10))
    counts UNC_CHA_TOR_INSERTS.IA_MISS_RFO $((0x3521 * 10))
    contains "$output" coverage
}

@test "a term that the kernel's PMU lacks is refused, even if it is 0" {
    [ "$(<"$BATS_FILE_TMPDIR/misspelt.status")" = 1 ]
    contains "$(<"$BATS_FILE_TMPDIR/misspelt.err")" "has no field 'filter_opc'"
}

@test "Sapphire Rapids: the extended unit mask reaches the counter" {
    result spr
    counts UNC_CHA_TOR_INSERTS.IA_MISS_DRD $(((0x3501 + 0xc817fe % 9973) * 10))
    counts UNC_M_ACT_COUNT.ALL $((0x02ff * 36))
}
