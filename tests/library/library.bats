#!/usr/bin/env bats
# The tests that load the library into Python are "nosan": it has no sanitizer's runtime.
load ../support/common
load ../perfctr/machine
load ../tuning/tree

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cat >FAULTS.txt <<'END'
SHORT Short text
EVENTSET
SW0 PAGE_FAULTS

METRICS
Twice the faults 2*SW0

LONG
Long text
END
}

build() { compile "$1" "$BATS_TEST_DIRNAME/$1.c" -llikwid -lm; }
binding() { python3 "$BATS_TEST_DIRNAME/binding.py" "$INSTALLED/lib/liblikwid.so" "$@"; }

# bats test_tags=tsan
@test "counters give totals, intervals and metrics for each CPU" {
    [ "$(nproc)" -ge 2 ] || skip "needs two CPUs"
    build counters
    LIKWID_PERF_PID=0 run -0 ./counters
    contains "$output" "CPU 99999 does not exist"
    contains "$output" "NO_SUCH_GROUP"
}

@test "a user who may not count whole CPUs gets the process, and is told once" {
    [ "$(nproc)" -ge 2 ] || skip "needs two CPUs"
    [[ $(cat /proc/sys/kernel/perf_event_paranoid) == [12] ]] || skip "needs perf_event_paranoid 1 or 2"
    build counters
    run -0 as_ordinary_user ./counters
    [ "$(grep -c 'only this process is counted' <<<"$output")" -eq 1 ]
}

@test "a program reads its markers' results after closing them, with or without the launcher" {
    build regions
    likwid-perfctr -C N:0 -g ./FAULTS.txt -g TIME -m ./regions
    cpu=$(likwid-pin -p -c N:0)
    LIKWID_EVENTS='./FAULTS.txt|TIME' LIKWID_THREADS=$cpu LIKWID_FILEPATH=$PWD/own LIKWID_MODE=2 \
        taskset -c "$cpu" ./regions
}

@test "energy is read for each domain that has it, with its limit" {
    needs_fake_machine
    build energy
    fake_power 0
    zone=root/sys/class/powercap/intel-rapl:0
    mkdir -p $zone root/sys/bus/event_source
    ln -s /sys/bus/event_source/devices root/sys/bus/event_source/
    echo package-0 >$zone/name
    echo 262143328850 >$zone/max_energy_range_uj
    echo 150000000 >$zone/constraint_0_power_limit_uw
    run -0 with_fake_machine env CORESCOPE_SYSROOT="$PWD/root" ./energy
    contains "$output" $'RAPL,1\nPKG,3,'
    # Power over a longer time, and over a shorter one. One tick is 5% of the 20 ms.
    between "$(csv_value PKG 3 <<<"$output")" 1 105
    between "$(csv_value PKG 4 <<<"$output")" 95 1e6
    between "$(csv_value DRAM 3 <<<"$output")" 0.2 21
    between "$(csv_value DRAM 4 <<<"$output")" 19 1e6
    [ "$(csv_value PKG 5 <<<"$output")" = 150000000 ]
    contains "$output" "PP1,0,nan,nan,nan"
}

@test "power from a marker file is over the socket's time, not its first thread's" {
    needs_fake_machine
    build uneven
    fake_power 0
    printf '%s\n' EVENTSET 'PWR0 PWR_PKG_ENERGY' METRICS 'Power PWR0/time' >POWER.txt
    run -0 --separate-stderr with_fake_machine env LIKWID_EVENTS=./POWER.txt LIKWID_THREADS=0 \
        LIKWID_FILEPATH=result.txt ./uneven
    near "$output" 100 2
}

# LIKWID's readings have 32 bits, which hold 262 kJ.
@test "energy survives the wraps of its readings, and a read that fails" {
    build wraps
    fake_zone intel-rapl:0 package-0 0
    zone=fake/root/sys/class/powercap/intel-rapl:0
    echo 1000000000000 >$zone/max_energy_range_uj
    CORESCOPE_SYSROOT=$PWD/fake/root run -0 ./wraps $zone/energy_uj
    near "$(csv_value long 2 <<<"$output")" 700000 0.00001
    near "$(csv_value resumed 2 <<<"$output")" 700005 0.00001
}

@test "without RAPL, energy is NaN and the cause is given" {
    build energy
    mkdir root
    CORESCOPE_SYSROOT=$PWD/root run -0 ./energy
    contains "$output" "no energy can be read: "
    contains "$output" $'RAPL,0\nPKG,0,nan,nan,nan'
}

@test "clocks, temperatures and features come from the kernel's files, and go there" {
    build machine
    play_bare_machine
    run -0 --separate-stderr ./machine bare
    equal "${#stderr_lines[@]}" 3
    play_intel_pstate
    put "$CPUS/cpu2/cpufreq" "scaling_available_frequencies=3000000 800000 "
    put root/sys/class/hwmon/hwmon0 name=k10temp temp1_label=Tctl temp1_input=62875
    put root/sys/class/hwmon/hwmon1 name=coretemp "temp1_label=Package id 2" temp1_input=70000 \
        "temp2_label=Core 0" temp2_input=48000 "temp6_label=Core 4" temp6_input=51000
    run -0 ./machine
    contains "$output" "Turbo mode                                      : disabled"
    equal "$(held "$CPUS"/cpu1/cpufreq/scaling_{min_freq,max_freq,governor})" \
        "2100000 2200000 performance"
    equal "$(held "$UNCORE"/package_02_die_01/{min,max}_freq_khz "$CPUS/intel_pstate/no_turbo")" \
        "1500000 1600000 1"
}

@test "groups are read, built and merged as data" {
    build groups
    mkdir -p ours/any
    mv FAULTS.txt ours/any
    echo nonsense >ours/any/BROKEN.txt
    run -0 ./groups
    contains "$output" "BROKEN.txt is not a group file"
}

# The made-up nodes have little memory, so that the sweep spares the real ones.
@test "threads are pinned, domains are checked, and memory is swept" {
    build placement
    for node in /sys/devices/system/node/node[0-9]* /proc; do
        put "root$node" "meminfo=Node 0 MemFree: 1024 kB"
    done
    CORESCOPE_SYSROOT=$PWD/root run -0 --separate-stderr ./placement
    equal "$output$(grep -c 'swept M' <<<"$stderr")" 1
    for cause in "CPU -1 does not" "no domain S9999" "no NUMA node 9999" "no NUMA domain 9999"; do
        contains "$stderr" "$cause"
    done
}

# bats test_tags=nosan
@test "the structures have the layouts that bindings assume" {
    export HWLOC_SYNTHETIC="pack:2 [numa(memory=1048576)] l2:1(size=65536) core:2 pu:2(indexes=0,4,1,5,2,6,3,7)"
    run -0 binding topology
    contains "$output" $'counts 8 8 2 2 2 2 1\nthread 0 0 0 0 0 1\nthread 0 1 0 1 0 1\n'
    contains "$output" $'thread 1 3 1 7 1 1\ncache 2 3 0 0 64 65536 4'
    run -0 binding numa
    [ "$output" = $'node 0 1024 0 4 1 5\nnode 1 1024 2 6 3 7' ]
    run -0 binding affinity
    contains "$output" $'counts 2 2 4 2 2 4 9\ndomain N 4 0 4 1 5 2 6 3 7\ndomain S0 2 0 4 1 5\n'
    equal "$(binding bstrings | xargs)" "N S0 S1 D0 D1 C0 C1 M0 M1"
}

# bats test_tags=nosan
@test "an unknown processor has no NULL strings" {
    HWLOC_SYNTHETIC="pack:1 pu:2" run -0 binding info
    [[ $output =~ ^[^|]+\|[^|]+\|generic\|[^|]+\|$(uname -m)$ ]]
}

# bats test_tags=nosan
@test "the groups are listed, with those of a chosen folder" {
    mkdir -p mine/generic
    mv FAULTS.txt mine/generic/MINE.txt
    HWLOC_SYNTHETIC="pack:1 pu:2" run -0 binding groups mine
    contains "${lines[0]}" "/mine' -1"
    contains "$output" $'\nCLOCK|'
    contains "$output" $'\nMINE|Short text\n'
    contains "$output" $'\tskylakeX\n'
}

# bats test_tags=nosan
@test "an event that cannot be counted is NaN, and is explained" {
    run -0 --separate-stderr strace -f -o /dev/null -e trace=perf_event_open \
        -e inject=perf_event_open:error=ENOENT \
        python3 "$BATS_TEST_DIRNAME/binding.py" "$INSTALLED/lib/liblikwid.so" instructions
    [ "$output" = nan ]
    contains "$stderr" "INSTRUCTIONS not measured: "
}

@test "likwid.h is C99 and C++, and the library exports all that it declares" {
    cc -E -P -I"$INSTALLED/include" "$INSTALLED/include/likwid.h" |
        sed -n '/likwid_getMajorVersion/,$p' | grep -oE '\w+\(' | tr -d '(' >declared
    [ "$(wc -l <declared)" -gt 160 ]
    nm -D --defined-only "$INSTALLED/lib/liblikwid.so" | sed 's/.* //; s/@.*//' >exported
    run -1 grep -vxFf exported declared
    cc -std=c99 -pedantic -Wall -Werror -fsyntax-only "$INSTALLED/include/likwid.h"
    c++ -std=c++11 -pedantic -Wall -Werror -fsyntax-only -x c++ "$INSTALLED/include/likwid.h"
}
