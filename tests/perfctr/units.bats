#!/usr/bin/env bats
# Energy, memory, hybrid and top-down counters, on made-up PMUs.
# shellcheck disable=SC2016,SC2154 # scripts for another shell; bats sets $stderr
load ../support/common
load perfctr
load machine

# machine DESCRIPTION [MODEL]
machine() {
    needs_fake_machine
    needs_two_cpus
    fake_topology "$@"
}

# with_drivers COMMAND...: the made-up PMUs refuse what real ones refuse; see programs/kernel.c.
with_drivers() {
    local mask type=1000
    for mask in fake/devices/*/cpumask; do
        [ ! -f "$mask" ] || echo $((type++)) >"${mask%/*}/type"
    done
    with_fake_machine env LD_PRELOAD="$KERNEL" KERNEL_GENERIC=1 "$@"
}

# The clock and a counter cannot be read at one instant, and a busy host widens the gap.
about() { near "$1" "$2" 15; }

@test "ENERGY on two sockets: each once, and the node's sum" {
    machine "pack:2 core:1 pu:1"
    fake_power 0,1
    run -0 --separate-stderr with_fake_machine likwid-perfctr -C 0,1 -g ENERGY -O sleep 0.4
    about "$(field 'Power [W]' 2)" 100
    about "$(field 'Power [W]' 3)" 100
    about "$(field 'Power [W] STAT' 2)" 200
    about "$(field 'Power PP0 [W] STAT' 2)" 120
    about "$(field 'Power DRAM [W] STAT' 2)" 40
    [ "$(row 'Temperature [C]')" = -,- ]
}

@test "a socket's count is in its first listed column, and statistics go over sockets" {
    machine "pack:1 core:2 pu:1"
    fake_power 0
    run -0 --separate-stderr with_fake_machine likwid-perfctr -c 1,0 -g ENERGY -O -S 0.4s
    about "$(field 'Power [W]' 2)" 100
    [ "$(field 'Power [W]' 3)" = 0 ]
    for column in 2 3 4 5; do
        about "$(field 'Power [W] STAT' $column)" 100
    done
}

@test "MEM adds up the channels of the measured sockets only" {
    machine "pack:2 core:1 pu:1"
    fake_memory 0,1 6
    run -0 --separate-stderr with_fake_machine likwid-perfctr -C 0,1 -g MEM -O sleep 0.4
    about "$(field 'Memory read bandwidth [MBytes/s]' 3)" $((6 * 64000))
    about "$(field 'Memory bandwidth [MBytes/s] STAT' 2)" $((2 * 2 * 6 * 64000))
    [ "$(grep -cE '^CAS_COUNT_(RD|WR),MBOX[0-5]C[01],[0-9]+,[0-9]+,' <<<"$output")" -eq 12 ]
    run -0 --separate-stderr with_fake_machine likwid-perfctr -C 1 -g MEM -O sleep 0.4
    about "$(field 'Memory bandwidth [MBytes/s]' 2)" $((2 * 6 * 64000))
}

@test "a socket with two dies has the energy of both" {
    needs_hwloc 2.1 dies
    machine "pack:1 die:2 core:1 pu:1"
    fake_power 0,1
    run -0 --separate-stderr with_fake_machine likwid-perfctr -C 0 -g ENERGY -O sleep 0.4
    about "$(field 'Power [W]' 2)" 200
}

@test "power in a timeline does not depend on the interval" {
    machine "pack:1 core:2 pu:1"
    fake_power 0
    for interval in 10ms 100ms; do
        with_fake_machine likwid-perfctr -C 0 -g ENERGY -t $interval -o t.csv sleep 0.5
        column=$(sed -n 2p t.csv | tr '|' '\n' | grep -nxF 'Power [W]' | cut -d: -f1)
        about "$(grep -v '^#' t.csv | cut -d, -f"$column" | grep -v '^-' | sort -g |
            awk '{ power[NR] = $1 } END { print power[int((NR + 1) / 2)] }')" 100
    done
}

@test "an interval that is too brief for the energy counter's ticks has no power" {
    machine "pack:1 core:2 pu:1"
    fake_power 0
    with_fake_machine likwid-perfctr -C 0 -g ENERGY -t 1500us -o t.csv sleep 0.2
    column=$(sed -n 2p t.csv | tr '|' '\n' | grep -nxF 'Power [W]' | cut -d: -f1)
    # Each interval's length in milliseconds, and its power.
    grep -v '^#' t.csv | awk -F, -v at="$column" '{ print int(($4 - end) * 1000), $at; end = $4 }' >powers
    [ "$(awk '$1 < 5 { print $2 }' powers | sort -u)" = - ]
}

@test "the made-up energy advances in steps of a millisecond, for a command and in a region" {
    machine "pack:1 core:2 pu:1"
    fake_power 0
    compile drive "$SOURCE_DIR/tests/markerapi/programs/drive.c" -llikwid
    for markers in "" -m; do
        run -0 --separate-stderr with_fake_machine likwid-perfctr -C 0 -g PWR_PKG_ENERGY:PWR0 -O \
            $markers ./drive +a sleep=30 -a
        # 100 W are 0.1 J a millisecond.
        [[ $(field PWR_PKG_ENERGY 3) =~ ^[1-9][0-9]*(\.[0-9]000)?$ ]]
    done
}

@test "without the permission, core events are counted, and one note covers the uncore" {
    machine "pack:1 core:2 pu:1"
    [ "$(</proc/sys/kernel/perf_event_paranoid)" -eq 2 ] || skip "perf_event_paranoid is not 2"
    fake_pmu cpu
    fake_memory 0 6
    as_ordinary_user true
    run -0 --separate-stderr with_fake_machine setpriv --reuid=65534 --regid=65534 --clear-groups \
        "$BATS_FILE_TMPDIR/public/bin/likwid-perfctr" -C 0 -g MEM -O "$WORK" spin 0.05
    about "$(field CPI 2)" 1
    [ "$(row 'Memory bandwidth [MBytes/s]')" = - ]
    [ ${#stderr_lines[@]} -eq 1 ]
    contains "$stderr" "perf_event_paranoid is 2"
    contains "$stderr" "kernel.perf_event_paranoid=0"
}

@test "a machine that is only described is not measured" {
    HWLOC_SYNTHETIC="pack:2 pu:2" run -1 likwid-perfctr -g OS touch ran
    contains "$output" "only described"
    [ ! -e ran ]
}

@test "--strict takes ENERGY without the temperature, but not the temperature alone" {
    needs_fake_machine
    fake_topology "pack:1 core:1 pu:1" && fake_power 0
    printf 'EVENTSET\nPWR0 PWR_PKG_ENERGY\nTMP0 TEMP_CORE\nMETRICS\nEnergy PWR0\n' >energy.txt
    run -0 with_fake_machine likwid-perfctr --strict -g ./energy.txt sleep 0.02
    run -1 with_fake_machine likwid-perfctr --strict -g TEMP_CORE:TMP0 true
}

@test "a socket of two NUMA nodes gets a note that its counts are not split" {
    needs_fake_machine
    fake_topology "pack:1 numa:2 core:1 pu:1" && fake_power 0
    run -0 with_fake_machine likwid-perfctr -g PWR_PKG_ENERGY:PWR0 sleep 0.02
    contains "$output" "not split by NUMA node"
}

@test "CLOCK has one note on an Intel server that shows no counters" {
    fake_topology "pack:1 core:1 pu:1"
    mkdir -p fake/root/sys/bus/event_source/devices
    HWLOC_XMLFILE=fake/topology.xml HWLOC_THISSYSTEM=1 CORESCOPE_SYSROOT=fake/root \
        run -0 --separate-stderr likwid-perfctr -g CLOCK -O true
    [ "$(row CPI) $(row 'Power [W]')" = "- -" ]
    [ ${#stderr_lines[@]} -eq 1 ]
}

@test "powercap is polled, so three wraps lose nothing" {
    fake_zone intel-rapl:0 package-0 1000000
    fake_zone intel-rapl-mmio:0 package-0 0
    CORESCOPE_SYSROOT=fake/root run -0 likwid-perfctr -C N:0 -g PWR_PKG_ENERGY:PWR0 -O "$WORK" feed \
        fake/root/sys/class/powercap/intel-rapl:0/energy_uj 4000000000 3000000000 2000000000 1000000
    [ "$(field PWR_PKG_ENERGY 3)" = 12884.9019 ] # 3 * 2^32 microjoules
}

@test "on a hybrid processor each CPU's own PMU counts, and what E-cores lack is absent" {
    machine "pack:1 core:2 pu:1" 151
    fake_pmu cpu_core
    fake_pmu cpu_atom
    echo 0 >fake/devices/cpu_core/cpus
    echo 1 >fake/devices/cpu_atom/cpus
    run -0 --separate-stderr with_fake_machine likwid-perfctr -g FLOPS_DP -O \
        sh -c 'taskset -c 0 "$0" spin 0.1; taskset -c 1 "$0" spin 0.2' "$WORK"
    covers_spin "$(field INSTR_RETIRED_ANY 3)" 0.1
    covers_spin "$(field INSTR_RETIRED_ANY 4)" 0.2
    covers_spin $(($(field INSTR_RETIRED_ANY 3) + $(field INSTR_RETIRED_ANY 4))) 0.3
    about "$(field FP_ARITH_INST_RETIRED_SCALAR_DOUBLE 3)" "$(field INSTR_RETIRED_ANY 3)"
    [ "$(field FP_ARITH_INST_RETIRED_SCALAR_DOUBLE 4) $(field 'DP [MFLOP/s]' 3)" = "- -" ]
    lacks "$output" coverage
}

@test "top-down events are opened only in the group that slots leads" {
    machine "pack:1 core:2 pu:1" 106
    fake_pmu cpu
    fake_event cpu slots
    run -0 --separate-stderr with_drivers likwid-perfctr --strict -C 1 -g TMA -O "$WORK" spin 0.05
    covers_spin "$(field TOPDOWN_SLOTS 3)" 0.05
    # Here each of the four kinds counts all the slots, which no true shares can explain.
    [ "$(field 'Retiring [%]' 2)" = - ]
    contains "$stderr" "shares were too coarse"
    run -0 --separate-stderr with_drivers likwid-perfctr --strict -C 1 -O \
        -g cycles,cpu/event=0,umask=0x80/ "$WORK" spin 0.05
}

@test "likwid-analyze takes top-down shares from ordinary counters where the PMU has no slots" {
    machine "pack:1 core:2 pu:1" 106
    fake_pmu cpu
    run -0 with_drivers likwid-analyze --save guest.run "$WORK" spin 0.05
    contains "$(<guest.run)" '"TMA_L1"'
    fake_event cpu slots
    run -0 with_drivers likwid-analyze --save host.run "$WORK" spin 0.05
    lacks "$(<host.run)" TMA_L1
}

@test "four of AMD's FLOP events, which take two counters each, are all counted on six" {
    local mask events=()
    machine "pack:1 core:2 pu:1"
    fake_pmu cpu
    for mask in 1 2 4 8; do events+=("cpu/event=0x03,umask=$mask/:PMC$mask"); done
    KERNEL_ZEN=1 run -0 --separate-stderr with_drivers likwid-perfctr --strict -C 1 -O \
        -g "$(IFS=, && echo "${events[*]}")" "$WORK" spin 0.1
    for mask in 1 2 4 8; do
        covers_spin "$(sed -n "s/.*,PMC$mask,\([0-9]*\).*/\1/p" <<<"$output")" 0.1
    done
}

@test "uncore and energy events are opened as their drivers demand" {
    machine "pack:2 core:1 pu:1"
    fake_pmu cpu
    fake_power 0,1
    fake_memory 0,1 2
    run -0 --separate-stderr with_drivers likwid-perfctr -C 0,1 -g MEM -g ENERGY -O sleep 0.4
    about "$(field 'Memory bandwidth [MBytes/s] STAT' 2)" $((2 * 2 * 2 * 64000))
    about "$(field 'Power [W] STAT' 2)" 200
}

@test "--doctor finds what is there" {
    machine "pack:1 core:2 pu:1"
    fake_pmu cpu
    fake_power 0
    fake_memory 0 2
    run -0 with_drivers likwid-perfctr --doctor
    for verdict in "Own programs +yes" "Whole CPUs +yes" "Core PMU +yes" "Uncore +yes" "Energy +yes" \
        "Kernel's PMUs +cpu power software uncore_imc_\*"; do
        grep -E "^$verdict" <<<"$output"
    done
}

@test "--doctor gives the cure for each gap" {
    mkdir -p fake/root/proc/sys/kernel fake/root/sys/hypervisor
    touch fake/root/.dockerenv fake/root/sys/hypervisor/type
    echo 3 >fake/root/proc/sys/kernel/perf_event_paranoid
    echo 1 >fake/root/proc/sys/kernel/nmi_watchdog
    CORESCOPE_SYSROOT=fake/root LD_PRELOAD=$KERNEL KERNEL_ERRNO=13 run -0 likwid-perfctr --doctor
    for verdict in "Own programs +no.*paranoid=2" "Kernel mode +no.*paranoid=1" "Container +yes" \
        "Whole CPUs +no.*paranoid=0" "Core PMU +no.*virtual PMU" "NMI watchdog +on.*nmi_watchdog=0" \
        "Virtual machine +yes" "Energy +no" "Uncore +no" "User-space reads +no"; do
        grep -E "^$verdict" <<<"$output"
    done
    [ -x "$(sed -n 's/^Under Slurm.*Epilog: //p' <<<"$output")" ]
}
