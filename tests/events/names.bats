#!/usr/bin/env bats
# The vendors' names and LIKWID's other spellings. Expected codes are those of the vendors' manuals.
load ../support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export HOME=$PWD
}

# has_codes: each line of stdin is ARCHITECTURE ITEM, and the PMUs and terms that it must get.
has_codes() {
    local architecture item expected records
    while read -r architecture item expected; do
        # A record is NAME,COUNTER,PMU,TERMS,STATUS. The fixed counters may have joined the item.
        records=$(likwid-perfctr --arch "$architecture" --explain -O -g "$item" |
            sed -E '1d; s/^"[^"]*"/name/; s/"//g; /^[^,]*,FIXC/d
                    s|^[^,]*,[^,]*,([^,]*),(.*),|\1/\2/|' | xargs)
        diff <(echo "$item $expected") <(echo "$item $records")
    done
}

# are_refused: each line of stdin is ARCHITECTURE ITEM, and a part of the message.
are_refused() {
    local architecture item message
    while read -r architecture item message; do
        run -1 --separate-stderr likwid-perfctr --arch "$architecture" --explain -g "$item"
        contains "$stderr" "$message"
    done
}

@test "an event has one code in the vendor's, perf's and LIKWID's spelling" {
    has_codes <<'END'
ICX UNC_CHA_TOR_INSERTS.IA_MISS_DRD uncore_cha/event=0x35,umask=0xc817fe01/ok
ICX unc_cha_tor_inserts.ia_miss_drd uncore_cha/event=0x35,umask=0xc817fe01/ok
ICX uncore_cha_5/unc_cha_tor_inserts.ia_miss_drd/ uncore_cha_5/event=0x35,umask=0xc817fe01/ok
ICX TOR_INSERTS_IA_MISS_DRD:CBOX5C0 uncore_cha_5/event=0x35,umask=0xc817fe01/ok
GNR cpu/frontend_retired.dsb_miss,cmask=2/u cpu/event=0xc6,umask=0x3,frontend=0x11,cmask=0x2/ok
zen5 ex_ret_near_ret cpu/event=0xc8/ok
zen5 RETIRED_NEAR_RETURNS:PMC0 cpu/event=0xc8/ok
zen4 umc_act_cmd.rd amd_umc/event=0x5,rdwrmask=0x1/ok
zen4 ACT_CMD_RD:UMC3C0 amd_umc_3/event=0x5,rdwrmask=0x1/ok
arm8_v1 ase_spec armv8_pmuv3_0/event=0x74/ok
SPR M2M_CLOCKTICKS:BBOX2C0 uncore_m2m_2/event=0x1/ok
GNR CAS_COUNT_RD:MBOX3C0 uncore_imc_3/event=0x5,umask=0xcf/ok uncore_imc_3/event=0x6,umask=0xcf/ok
END
}

@test "each kind of core gets the vendor's code for it" {
    has_codes <<'END'
MTL UOPS_ISSUED.ANY cpu_core/event=0xae,umask=0x1/ok cpu_atom/event=0xe/ok
MTL cpu_atom/UOPS_ISSUED_ANY/ cpu_atom/event=0xe/ok
ADL LD_HEAD.ANY_AT_RET cpu_atom/event=0x5,umask=0xff/ok
END
    are_refused <<<"ADL cpu_core/LD_HEAD.ANY_AT_RET/ unknown"
}

@test "a name never gets another event's code" {
    has_codes <<'END'
CLX L2_LINES_IN_I cpu/event=0xf1,umask=0x1/ok
ICL TOPDOWN_BR_MISPREDICT_SLOTS cpu/event=0xa4,umask=0x8/ok
ICX TOPDOWN_BR_MISPREDICT_SLOTS cpu/event=0xa4,umask=0x8/ok
broadwellEP UNC_Q_TxL_FLITS_G1.SNP uncore_qpi/event=0x100,umask=0x1/ok
ICX UNC_CHA_READ_NO_CREDITS.MC8 uncore_cha/event=0x58/absent
broadwellEP CLOCKTICKS:QBOX1C0 uncore_qpi_1/event=0x14/ok
broadwellEP CLOCKTICKS:RBOX1C0 uncore_r3qpi_1/event=0x1/ok
END
    are_refused <<'END'
CLX L1D_PEND_MISS_I unknown
CLX L1D_REPLACEMENT_E unknown
zen3 UNC_M_CAS_COUNT_RD unknown
zen2 RETIRED_LOCK_INSTR unknown
skylakeX COMP_BUF_OCCUPANCY unknown
zen4 DATASLOT_CLOCKTICKS_RD unknown
zen5 L2_PF_HIT_IN_L3_L1_DC_HWPF unknown
broadwellEP CLOCKTICKS several units have an event 'CLOCKTICKS': give it a counter of CBOX,
broadwellEP LLC_VICTIMS_E_STATE:MBOX0C0 no event 'LLC_VICTIMS_E_STATE'; it belongs to CBOX
SPR UNC_M_ACT_COUNT.AL did you mean UNC_M_ACT_COUNT.ALL
END
}

@test "a code that only LIKWID vouches for says so" {
    run -0 likwid-perfctr --arch CLX --explain -g L2_LINES_IN_I,ICACHE_64B_IFTAG_ALL
    contains "$output" "L2_LINES_IN_I has LIKWID's code, which the vendor's tables do not list"
    lacks "$output" "ICACHE_64B_IFTAG_ALL has"
}

@test "--explain refuses a term or PMU that the architecture lacks" {
    are_refused <<'END'
SPR cpu/evnt=0x3c/ has no field 'evnt'
SPR cpu/event=0x3c,nonsense=0/ has no field 'nonsense'
SPR cpu/UOPS_ISSUED.ANY,thresh=1/ has no field 'thresh'
SPR uncore_imc/cas_count_read,cmask=1/ the PMU uncore_imc has no field 'cmask'
zen4 cpu/event=0xc0,offcore_rsp=1/ has no field 'offcore_rsp'
arm8_n1 cpu/event=0x8,umask=1/ has no field 'umask'
SPR uncore_cah/event=1/ unknown
SPR cpu_atom/event=1/ unknown
END
    has_codes <<<"SPR uncore_iio/event=0x83,ch_mask=1,thresh=2/ \
uncore_iio/event=0x83,ch_mask=0x1,thresh=0x2/ok"
}

@test "-E finds the vendor's spelling, and every event of -e resolves on its counter" {
    run -0 likwid-perfctr --arch SPR -E unc_upi_txl_flits.data
    [ "${lines[1]}" = "TXL_FLITS_DATA, 0x2, 0x8, UPI" ]
    contains "$output" $'\nUPI3C3, '

    likwid-perfctr --arch broadwellEP -e |
        awk -F', ' 'listed { print $1 ":" $4 ($4 ~ /[0-9]$|FIX$/ ? "" : 0) }
                    /^Event tags/ { listed = 1 }' >items
    [ "$(wc -l <items)" -gt 2000 ]
    sed 's/^/-g\n/' items | xargs -n 1000 likwid-perfctr --arch broadwellEP --explain -O >records
}

@test "each architecture has its list, and a counter for each PMU in that" {
    local table model
    for table in "$INSTALLED"/share/likwid/perfgroups/*/events.table; do
        model=$(sed -n 's/^class PMC .*\<tables=\([^ ]*\).*/\1/p' "$table")
        [[ $table != */generic/* ]] || continue
        sed -n 's/^\[\([^] ]*\).*/\1/p' "$INSTALLED/share/likwid/events/vendor/$model.txt" >pmus
        grep -qx cpu pmus
        sed '/^cpu/d; s/_[0-9]$//; s/^/pmu=/' pmus | sort -u >wanted
        diff /dev/null <(grep ^class "$table" | tr ' ' '\n' | sort -u | comm -13 - wanted |
            sed "s|^|$table: |")
    done
}

@test "groups never read the lists, and a name that needs a lost one is an error" {
    mkdir -p tree/bin tree/share/likwid/perfgroups
    cp "$INSTALLED/bin/likwid-perfctr" tree/bin
    cp "$INSTALLED/share/likwid/cpu-models.txt" tree/share/likwid
    cp -r "$INSTALLED/share/likwid/perfgroups/ICL" tree/share/likwid/perfgroups
    run -0 tree/bin/likwid-perfctr --arch ICL -a
    lacks "$output" "not available"
    run -1 tree/bin/likwid-perfctr --arch ICL --explain -g TOPDOWN_BR_MISPREDICT_SLOTS
    contains "$output" "the vendor's event names are missing ("
}

@test "the events of LIKWID's groups, kerncraft and ClusterCockpit all resolve" {
    local architecture
    needs_reference likwid/missing-events.tsv
    tail -n +2 "$REFERENCE" | cut -f1 | uniq >architectures
    [ -s architectures ]
    while read -r architecture; do
        awk -v name="$architecture" '$1 == name { print "-g", $2 }' "$REFERENCE" |
            xargs likwid-perfctr --arch "$architecture" --explain -O >records
    done <architectures
}
