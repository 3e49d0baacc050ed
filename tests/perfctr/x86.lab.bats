#!/usr/bin/env bats
# One CPU of each x86 model, under the kernel's own drivers, with the watchdog on.
# shellcheck disable=SC2016 # a script for awk
load x86

setup_file() {
    build_phases
    compile profiled "$BATS_TEST_DIRNAME/programs/phases.c" -finstrument-functions
    compile pairs "$SOURCE_DIR/tests/markerapi/programs/pairs.c" -llikwid
    compile shares "$SOURCE_DIR/tests/library/shares.c" -llikwid -lm
    printf '%s\n' EVENTSET 'TMA0 RETIRING' 'TMA3 BACKEND_BOUND' METRICS 'Retiring 100*TMA0' \
        'Stalled 100*TMA3' 'CPI FIXC1/FIXC0' >SHARES.txt
    in_x86_guest zen4 <<'GUEST'
copy="dd if=/dev/zero of=/dev/null bs=4k count=20000"
keep dd-root likwid-perfctr -g CLOCK -O $copy
keep dd-user as_user likwid-perfctr -g CLOCK -O $copy
keep data as_user likwid-perfctr -C 0 -g DATA -m -O ./phases 1000 1
keep data-cost as_user likwid-perfctr -C 0 -g DATA -m -O ./pairs ns pair
keep zen4-validate as_user likwid-bench --validate BRANCH DATA FLOPS_DP -s 3ms -O
GUEST
    in_x86_guest skx <<'GUEST'
marked="as_user likwid-perfctr -C 0 -m -O -g FLOPS_DP"
keep brief $marked ./phases 1000 1
keep phases $marked ./phases 4000 10
keep crowded $marked -g L2 -g BRANCH ./phases 3000 30
keep turns as_user likwid-perfctr -C 0 -O -g FLOPS_DP -g L2 -g BRANCH ./unmarked 100 900
keep any as_user likwid-perfctr -g UOPS_ISSUED_ANY:PMC0:ANYTHREAD -O true
export TAU_METRICS=TIME:PAPI_TOT_INS:PAPI_DP_OPS:PAPI_LD_INS TAU_CALLPATH=1
keep estimates as_user tau_exec ./profiled 1500 40
PROFILEDIR=killed PHASES_KILL=1 tau_exec ./profiled 1500 40
keep killed pprof -f killed
for metric in DP_OPS LD_INS TOT_INS; do keep $metric cat MULTI__PAPI_$metric/profile.0.0.0; done
keep pprof pprof
keep skx-validate as_user likwid-bench --validate BRANCH DATA FLOPS_DP FLOPS_SP -s 3ms -O
GUEST
    in_x86_guest spr <<'GUEST'
measure="as_user likwid-perfctr -C 0 -O"
keep together $measure -g BRANCH -g DATA ./unmarked 5000 1
keep timeline as_user taskset -c 0 likwid-perfctr -C 0 -g TMA -t 10ms ./unmarked 100000 1
keep sleeper $measure -g TMA ./unmarked 20000 1 1000
for length in 10 2000; do keep tma$length $measure -g TMA -m ./phases $length $((20000 / length)); done
keep tma-sleeper $measure -g TMA -m ./phases 500 50 1
keep stuck $measure -g TMA -m ./phases 20000 1 1000
keep shares $measure -g ./SHARES.txt -m ./phases 2000 1
keep library as_user ./shares
for group in CLOCK FLOPS_DP TMA; do
    keep $group-cost $measure -g $group -m ./pairs ns pair
done
keep wraps likwid-perfctr -C 0 -g ENERGY -m -O ./phases 1 1 1 4000000000
keep spr-validate as_user likwid-bench --validate BRANCH DATA FLOPS_DP FLOPS_SP -s 3ms -O
GUEST
}

@test "Zen 4: a program that lives in the kernel has the true clock, for a user as for root" {
    for who in root user; do
        result dd-$who
        near "$(field 'Clock [MHz]' 2)" 2500 1
    done
}

@test "Zen 4: DATA counts its five events at once in a region of 1 ms, in user space" {
    result data
    near "$(metric plain 'Load to store ratio')" 2 0.1
    near "$(metric plain CPI)" 2.5 0.1
    lacks "$output" coverage
    result data-cost
    between "$(field pair 2)" 100 400
}

@test "Skylake: FLOPS_DP counts all the time beside the watchdog, and the cycles give way" {
    result brief
    near "$(metric floating 'DP [MFLOP/s]')" 800 1
    result phases
    [ "$(cells floating FP_ARITH_INST_RETIRED_SCALAR_DOUBLE)" = 32000000 ]
    [ "$(metric plain 'DP [MFLOP/s]') $(metric plain CPI)" = "0 -" ]
    lacks "$output" coverage
    contains "$stderr" kernel.nmi_watchdog=0
}

@test "Skylake: groups that take turns are scaled, and a ratio's events share their turn" {
    result crowded
    near "$(metric floating 'DP [MFLOP/s]')" 800 2
    near "$(metric plain 'Branch rate' 3)" 0.1 0.1
    near "$(cells plain L1D_REPLACEMENT 2)" $((90 * 0x5101)) 2
    between "$(field 'L1D_REPLACEMENT coverage [%]' 3)" 20 50
    result turns
    near "$(field FP_ARITH_INST_RETIRED_SCALAR_DOUBLE 3)" 72e6 3
    near "$(field 'Branch rate' 2)" 0.1 0.5
}

@test "Skylake: ANYTHREAD names the setting that forbids it" {
    result any
    contains "$stderr" "UOPS_ISSUED_ANY not measured"
    contains "$stderr" perf_event_paranoid=0
    lacks "$stderr" seccomp
}

# timer NAME FIELD: from the flat row of a profile in $output; 3 is exclusive, and 4 inclusive.
timer() {
    grep "^\"$1 " <<<"$output" | grep -v '=>' | sed 's/^"[^"]*"//' | awk -v n="$2" '{ print $n }'
}

@test "Skylake: a profile's estimates are never negative, and are marked" {
    for metric in DP_OPS LD_INS TOT_INS; do
        result $metric
        [ "$(grep -c GROUP= <<<"$output")" -ge 9 ]
        run -1 grep -E '^".*" .*[0-9] -[0-9]' $metric.out
    done
    result DP_OPS
    near "$(timer floating 3)" 48e6 2
    near "$(timer main 4)" 48e6 2
    contains "$output" "Estimate Coverage of PAPI_DP_OPS"
    result LD_INS
    near "$(timer plain 3)" 12e6 2
    for run in estimates pprof killed; do
        result $run
        contains "$stderr" "PAPI_LD_INS is an estimate"
        lacks "$stderr" "PAPI_TOT_INS is an estimate"
    done
}

@test "Sapphire Rapids: two groups that fit together both count all the time" {
    result together
    lacks "$output" coverage
    near "$(field BR_INST_RETIRED_ALL_BRANCHES 3)" 1e6 1
    near "$(field MEM_INST_RETIRED_ALL_LOADS 3)" 1e6 1
}

# The back end has 76 of 255 slots, and 204 for an addition: so 70% in "floating", 30% in "plain".
@test "Sapphire Rapids: each sample of a timeline has the true share, or none" {
    result timeline
    run -0 awk '/^1 / && $13 != "-" && ($4 < 0.1 || $4 > 0.13) { print $4 < 0.1, $13 }' timeline.err
    [ ${#lines[@]} -ge 3 ]
    for line in "${lines[@]}"; do near "${line#* }" $((${line% *} ? 70 : 30)) 5; done
}

# The kernel's shares stick at those of the first phase, and still sum to 1.
@test "Sapphire Rapids: shares that many context switches have frozen are absent" {
    result sleeper
    [ "$(field 'Back End [%]' 2)" = - ]
    contains "$stderr" "context switches"
    result stuck
    [ "$(metric both 'Back End [%]')" = - ]
    near "$(metric floating 'Back End [%]')" 70 2
}

@test "Sapphire Rapids: short, long and nested regions have their own top-down shares" {
    for run in tma10 tma2000 tma-sleeper; do
        result $run
        near "$(metric floating 'Back End [%]')" 70 5
        near "$(metric plain 'Back End [%]')" 30 5
        near "$(metric both 'Back End [%]')" 50 5
    done
}

@test "Sapphire Rapids: TMA0 to TMA7 are shares, in a group file and in the library" {
    result shares
    near "$(cells floating BACKEND_BOUND)" 0.7 2
    near "$(metric floating Stalled)" 70 2
    near "$(metric plain Retiring)" 40 2
    near "$(metric plain CPI)" 2.5 0.1
    result library
    near "$(field share 2)" 0.4 3
    near "$(field share 3)" 40 3
}

# The guest's nanoseconds are instructions, the kernel's too. One read() takes 2,000.
@test "Sapphire Rapids: a pair makes no system call, and few of its instructions are in the region" {
    for limit in CLOCK:300 FLOPS_DP:450 TMA:650; do
        result "${limit%:*}-cost"
        between "$(field pair 2)" 100 "${limit#*:}"
    done
    result CLOCK-cost
    between "$(cells sixteen-byte-tag INSTR_RETIRED_ANY)" 150000 $((150000 * 60))
}

@test "Sapphire Rapids: a region of 4,000 s has its energy, though the register wraps" {
    result wraps
    near "$(cells both PWR_PKG_ENERGY)" 400000 0.1
    near "$(metric both 'Power DRAM [W]')" 20 0.1
}

@test "--validate passes on each model, as far as it has no caches to check" {
    for model in zen4 skx spr; do
        result $model-validate
        [ "$(grep -c ',pass' <<<"$output")" -ge 8 ]
    done
}
