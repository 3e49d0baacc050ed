#!/usr/bin/env bats
# bats file_tags=nosan
load ../support/common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export HOME=$PWD LC_ALL=C
    SHIPPED=$INSTALLED/share/likwid/perfgroups
}

# metrics ARCHITECTURE GROUP: their names, with ";" between them.
metrics() {
    sed -n '/^#/d; /^METRICS/,/^$/s/ [^ ]*$//p' "$SHIPPED/$1/$2.txt" | paste -sd';'
}

# check SCRIPT ARGUMENT...: one of the checks on paper.
check() {
    python3 -B "$BATS_TEST_DIRNAME/$1.py" "${@:2}"
}

# copy ARCHITECTURE...: their installed folders, under "copy", for a test to spoil.
copy() {
    local name
    mkdir -p copy
    for name; do cp -r "$SHIPPED/$name" copy; done
}

# traffic NAME...: the two metrics of each.
traffic() {
    local name
    for name; do printf ';%s bandwidth [MBytes/s];%s data volume [GBytes]' "$name" "$name"; done
}

@test "each architecture has the groups of the matrix, and all of them resolve" {
    awk 'function expand(words, first, last,    i, all) {
             for (i = first; i <= last; i++)
                 all = all " " (words[i] in lists ? lists[words[i]] : words[i])
             return all
         }
         /^#/ { next }
         $2 == "=" { lists[$1] = expand(words, 3, split($0, words)); next }
         split($0, sides, ":") == 2 {
             split(expand(words, 1, split(sides[1], words)), architectures)
             split(sides[2], groups)
             for (a in architectures) for (g in groups) print architectures[a], groups[g]
         }' "$BATS_TEST_DIRNAME/matrix.txt" | sort >expected
    for folder in "$SHIPPED"/*; do
        likwid-perfctr --arch "${folder##*/}" -a | tail -n +3 | sed "s/^ */${folder##*/} /"
    done >listed
    cut -f1 listed | sort | diff expected -
    lacks "$(<listed)" "not available"
}

@test "LIKWID's event names have its codes, but where the kernel's tables say otherwise" {
    needs_reference likwid/event-names.tsv
    python3 "$BATS_TEST_DIRNAME/compare_names.py" "$REFERENCE" >differences
    sort -u differences | diff - <(
        cat <<'END'
ARITH_DIVIDER_ACTIVE differs on CLX
ARITH_DIVIDER_ACTIVE differs on ICX
ARITH_DIVIDER_ACTIVE differs on skylakeX
ARITH_DIVIDER_COUNT differs on ICX
ARITH_DIV_ACTIVE differs on GNR
ARITH_DIV_COUNT differs on GNR
OFFCORE_RESPONSE_0_LOCAL_DRAM differs on haswellEP
OFFCORE_RESPONSE_1_REMOTE_DRAM differs on haswellEP
TEMP_CORE absent
UOPS_RETIRED_STALL_CYCLES differs on CLX
UOPS_RETIRED_STALL_CYCLES differs on skylakeX
END
    )
}

@test "metrics have LIKWID's names, in its order" {
    local clocks='Runtime (RDTSC) [s];Runtime unhalted [s];Clock [MHz]' arm='Runtime (RDTSC) [s];CPI'
    local x86="$clocks;CPI" power='Energy [J];Power [W]' dram='Energy DRAM [J];Power DRAM [W]'
    local dp='DP [MFLOP/s];AVX DP [MFLOP/s]' uops='Packed [MUOPS/s];Scalar [MUOPS/s]' memory
    local intensity='Operational intensity [FLOP/Byte]'
    memory=$(traffic "Memory read" "Memory write" Memory)
    while IFS=: read -r architecture group names; do
        [[ $(metrics "$architecture" "$group") == "$names"* ]] ||
            contains "$(metrics "$architecture" "$group")" "^$names"
    done <<END
ICX:CLOCK:$clocks;Uncore Clock [MHz];CPI;$power
SPR:CLOCK:$x86;Uncore Clock [MHz];$power
zen3:CLOCK:$x86;$power
skylakeX:ENERGY:$clocks;Uncore Clock [MHz];CPI;Temperature [C];$power;Energy PP0 [J];Power PP0 [W];$dram
zen4:ENERGY:$x86;Energy Core [J];Power Core [W];Energy PKG [J];Power PKG [W]
CLX:FLOPS_DP:$x86;$dp;AVX512 DP [MFLOP/s];$uops;Vectorization ratio [%]
zen5:FLOPS_SP:$x86;SP [MFLOP/s]
nvidia_grace:FLOPS:Runtime (RDTSC) [s];Clock [MHz];CPI;FP rate [MFLOP/s]
SPR:MEM:$x86$memory
zen4:MEM:$x86$memory
zen2:MEM:$x86$(traffic Memory)
arm8_n1:MEM:$arm$memory
ICX:MEM_DP:$x86;$power;$dram;$dp;$uops$memory;$intensity;Vectorization ratio [%]
zen2:MEM_DP:$x86;DP [MFLOP/s]$(traffic Memory);$intensity
ICX:L2:$x86$(traffic "L2D load" "L2D evict" L2)
SPR:L2:$x86$(traffic "L2 load" "L2 evict" L2)
zen3:L2:$x86$(traffic L2 Prefetch)
nvidia_grace:L2:$arm$(traffic "L1D<-L2 load" "L1D->L2 evict" "L1I<-L2 load" "L1<->L2")
skylakeX:L3:$x86$(traffic "L3 load" "L3 evict" "L3|MEM evict" "Dropped CLs" L3)
GNR:L3:$x86$(traffic "L3 load" "L3 evict" "L3|MEM evict" "Dropped CLs" L3)
zen2:L3:$x86$(traffic "L3 access");L3 access rate [%];L3 miss rate [%];L3 miss ratio [%]
arm8_n1:L3:$arm$(traffic "L3 read" "L3 write" L3)
arm8_n1:DATA:$arm;Load to store ratio;Load ratio;Store ratio
ICX:TMA:$x86;IPC;Total slots;Front End [%];Speculation [%];Retiring [%];Back End [%]
zen5:TMA:$clocks;Total Dispatch Slots;Frontend Bound;Backend Bound;Retiring;Bad Speculation
END
}

@test "each of LIKWID's metrics that once had another name here, or none, is in its group" {
    needs_reference likwid/metric-names.tsv
    local architecture group name checked=0
    while IFS=$'\t' read -r architecture group name _; do
        contains "$architecture $group;$(metrics "$architecture" "$group");" ";$name;"
        checked=$((checked + 1))
    done < <(tail -n +2 "$REFERENCE")
    [ "$checked" -gt 100 ]
}

@test "the installed files suit other programs that read LIKWID's format" {
    # One empty line between sections, two words for an event, and no counter with a star.
    awk 'FNR == 1 { section = ""; if ($1 != "SHORT") bad() }
         function bad() { print FILENAME ":" FNR ": " $0; failed = 1 }
         section == "LONG" { next }
         /^(EVENTSET|METRICS|LONG)$/ { if (previous != "") bad(); section = previous = $0; next }
         $0 == "" && previous == "" { bad() }
         section == "EVENTSET" && $0 != "" && (NF != 2 || /\*/) { bad() }
         section == "METRICS" && $0 != "" && (NF < 2 || $NF ~ /[{}$]|\*C[0-9]/) { bad() }
         { previous = $0 }
         END { exit failed }' "$SHIPPED"/*/*.txt
}

@test "-H gives each metric in terms of events, and the limits" {
    run -0 likwid-perfctr --arch zen3 -H -g MEM_DP
    [ "${lines[0]}" = "Group MEM_DP:" ]
    contains "$output" "DP [MFLOP/s] = 1.0E-06*RETIRED_SSE_AVX_FLOPS_ALL/time"
    limits=$(sed -n '/Limits:/,$p' <<<"$output")
    contains "$limits" "operations of all precisions together"
    contains "$limits" "likwid-bench --validate"
    run -0 likwid-perfctr --arch SPR -H -g L2
    contains "$output" "L2_TRANS_L1D_WB is not in the tables"
}

@test "-H says what the vendors' tables say that the events leave out" {
    local architecture group has lacks
    while IFS='|' read -r architecture group has lacks; do
        output=$(likwid-perfctr --arch "$architecture" -H -g "$group" | tr -s ' \n' ' ')
        contains "$output" "$has"
        [ -z "$lacks" ] || lacks "$output" "$lacks"
    done <<'END'
SPR|L2|also for stores and prefetches|Prefetches are not counted
arm8_n1|L2|Prefetches are not counted|also for stores and prefetches
nvidia_grace|L2|Prefetches are not counted|also for stores and prefetches
nvidia_grace|MEM|leaves out the GPU's traffic|whatever causes it
broadwellEP|L3CACHE|not those into L2 or L3|
skylakeX|L3CACHE|prefetches into L1 and L2|
ADL|FLOPS_DP|E-cores cannot count|
MTL|FLOPS_DP|E-cores count the operations|E-cores cannot count
zen2|MEM|Under NPS2 and NPS4|
zen3|MEM2|Under NPS2 and NPS4|
zen4|MEM|memory controllers|NPS1
END
}

@test "memory traffic is the sum of the channels, whatever the number of NUMA nodes" {
    run -0 cat "$SHIPPED"/zen*/MEM*.txt
    lacks "$output" num_numadomains
}

@test "no metric mixes a thread's counts of different modes, with the msr PMU open or closed" {
    run -0 check modes "$SHIPPED"
    [ "$output" = "" ]

    copy generic zen3
    sed -i 's/ CYCLES_ALL_MODES$/ CYCLES/' copy/generic/CPI.txt
    sed -i 's/instead=CYCLES_ALL_MODES/instead=CPU_CLOCKS_UNHALTED/' copy/zen3/events.table
    run -0 check modes copy
    contains "$output" "generic CPI: Clock [MHz]"
    contains "$output" "zen3 BRANCH: Clock [MHz]"
}

@test "the events of the clock and of CPI are side events, and so are their stand-ins" {
    for folder in "$SHIPPED"/*; do
        sed -n 's/^\(Clock .MHz.\|CPI\|Runtime unhalted .s.\) = //p' "$folder/CLOCK.txt" |
            grep -oE '[A-Z][A-Z_]{4,}' >names
        sed -n 's/.* instead=\([^ ]*\).*/\1/p' "$folder/events.table" >>names
        awk '/ side( |$)/ { print $2 }' "$folder/events.table" | sort >side
        [ -s names ]
        [ "$(grep -vx TASK_CLOCK names | sort -u | comm -23 - side)" = "" ]
    done
}

@test "each group fits its counters, or is declared as multiplexed and says so" {
    run -0 check fit "$SHIPPED" "$BATS_TEST_DIRNAME/multiplexed.txt"
    [ "$output" = "" ]
}

@test "the check of fit finds a wrong declaration, in either direction" {
    copy zen3
    echo "zen3 MEM_DP MEM_SP MEM1 MEM3 TLB" >list
    check fit copy list | diff - <(
        cat <<'END'
zen3 MEM does not fit the counters
zen3 MEM its help must not say that the events take turns
zen3 MEM1 fits, but is declared as multiplexed
zen3 MEM1 its help must say that the events take turns
zen3 MEM3 is declared, but does not exist
END
    )
}

@test "the check of fit knows each kind of counter" {
    local verdict architecture formula events
    touch list
    [ -s "$BATS_TEST_DIRNAME/trials.txt" ]
    while read -r verdict architecture formula events; do
        rm -rf copy
        mkdir -p "copy/$architecture"
        cp "$SHIPPED/$architecture/events.table" "copy/$architecture"
        printf 'EVENTSET\n%s\nMETRICS\nMetric %s\nLONG\n' \
            "$(tr ' :' '\n ' <<<"$events")" "$formula" >"copy/$architecture/TRIAL.txt"
        run -0 check fit copy list
        [[ $verdict$output == @(fits|"full$architecture TRIAL does not fit the counters") ]] ||
            contains "$output" "$verdict: $architecture $formula $events"
    done < <(sed '/^#/d; /^$/d' "$BATS_TEST_DIRNAME/trials.txt" | sed -z 's/\n  */ /g')
}

@test "the check of fit finds a ratio whose events cannot be counted together" {
    mkdir -p copy/skylakeX
    cp "$SHIPPED/skylakeX/events.table" copy/skylakeX
    cat >copy/skylakeX/WIDE.txt <<'END'
EVENTSET
FIXC0 INSTR_RETIRED_ANY
PMC0 L1D_REPLACEMENT
PMC1 L2_RQSTS_MISS
PMC2 L2_LINES_IN_ALL
PMC3 L2_TRANS_L2_WB
PMC4 UOPS_ISSUED_ANY
METRICS
Sum (PMC0+PMC1+PMC2+PMC3+PMC4)/time
Narrow (PMC0+PMC1+PMC2+PMC3)/FIXC0
Wide PMC0/(PMC1+PMC2+PMC3+PMC4)
LONG
The events take turns.
END
    run -0 check fit copy <(echo skylakeX WIDE)
    [ "$output" = "skylakeX WIDE the events of 'Wide' do not fit together" ]
    run -0 check fit copy <(echo skylakeX WIDE+)
    [ "$output" = "skylakeX WIDE its help must say that formulas mix turns" ]
}

@test "an E-core's slots are its cycles times the width in Intel's top-down metrics" {
    while read -r architecture pmu width; do
        contains "$(likwid-perfctr --arch "$architecture" --explain -O -g TOPDOWN_SLOTS)" \
            ",$pmu,event=0x3c,ok"
        grep -E "^FIXC TOPDOWN_SLOTS .* ${pmu}_weight=$width( |$)" \
            "$SHIPPED/$architecture/events.table"
    done <<'END'
ADL cpu_atom 5
MTL cpu_atom 6
LNL cpu_atom 8
PTL cpu_atom 8
ARL cpu_atom 8
ARL cpu_lowpower 6
END
}

@test "no group or part is repeated between architectures" {
    run -0 md5sum "$SOURCE_DIR"/groups/*/*.{group,part}
    [ -z "$(sort <<<"$output" | uniq -Dw32)" ]
}

@test "a faulty or misplaced meaning is refused with its line" {
    cd "$BATS_TEST_TMPDIR"
    printf '%s\n' EVENTSET 'SW0 PAGE_FAULTS' METRICS 'Faults SW0' '#@meaning fewer' >MINE.txt
    run -1 likwid-perfctr -g MINE.txt true
    contains "$output" "MINE.txt:5: 'fewer' is no direction, role or [unit]"
    sed -i 's/fewer/less more/' MINE.txt
    run -1 likwid-perfctr -g MINE.txt true
    contains "$output" "MINE.txt:5: 'more' is a second word of its kind"
    printf '%s\n' EVENTSET 'SW0 PAGE_FAULTS' METRICS '#@meaning less' 'Faults SW0' >MINE.txt
    run -1 likwid-perfctr -g MINE.txt true
    contains "$output" "MINE.txt:4: a line '#@meaning' must follow its metric"
}

@test "a formula compares and chooses, and one that blanks have split is refused" {
    local sign
    printf '%s\n' EVENTSET 'SW0 PAGE_FAULTS' METRICS 'Any <yes> if(SW0>0,7,1/0)' >MINE.txt
    run -0 --separate-stderr likwid-perfctr -C N:0 -O -g MINE.txt true
    contains "$output" "Any <yes>,7"
    for sign in '<' '>' '<=' '>=' == '!='; do
        printf '%s\n' EVENTSET 'SW0 PAGE_FAULTS' METRICS "Many SW0 $sign 5" >MINE.txt
        run -1 likwid-perfctr -g MINE.txt true
        contains "$output" "MINE.txt:4: a formula must be one word"
    done
}

@test "on AMD, an unlisted FIXC0 is the instructions and FIXC1 the cycles, as on Intel" {
    printf '%s\n' EVENTSET 'PMC0 L2_PF_HIT_IN_L2' METRICS 'Rate PMC0/FIXC0' 'CPI FIXC1/FIXC0' >L.txt
    run -0 likwid-perfctr --arch zen4 --explain -O -g L.txt
    contains "$output" RETIRED_INSTRUCTIONS,FIXC0,cpu,event=0xc0,ok
    contains "$output" CPU_CLOCKS_UNHALTED,FIXC1,cpu,event=0x76,ok
    omits FIXC likwid-perfctr --arch zen4 --explain -O -g L2_PF_HIT_IN_L2:PMC0
}
