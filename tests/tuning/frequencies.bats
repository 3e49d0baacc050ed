#!/usr/bin/env bats
# likwid-setFrequencies, on made-up trees alone.
load ../support/common
load tree

setup() { play_bare_machine; }

limits() { held "$CPUS/cpu$1"/cpufreq/scaling_{min,max}_freq; }
uncore_limits() { held "$UNCORE/package_$1"/{min,max}_freq_khz; }

# refused TEXT ARGUMENT...: one line says why, and nothing has changed.
refused() {
    local before
    before=$(grep -r . root)
    run -1 --separate-stderr likwid-setFrequencies "${@:2}"
    equal "$output${#stderr_lines[@]}" 1
    contains "$stderr" "$1"
    equal "$(grep -r . root)" "$before"
}

# traced OPTION... COMMAND...: runs it under strace, where LeakSanitizer cannot work.
traced() { ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 strace -o calls "$@"; }

@test "-p, -l and -m have LIKWID's layout, and set nothing" {
    play_intel_pstate
    run -0 --separate-stderr likwid-setFrequencies -c 0,3 -p -l -m -f 1.5
    equal "$output" "Available governors:
performance powersave
Minimal CPU frequency 0.8
Maximal CPU frequency 3.5
Current CPU frequencies:
HWThread 0: governor    powersave min/cur/max 1.2/1.894561/2.0 GHz Turbo 1
HWThread 3: governor    powersave min/cur/max 1.2/1.894564/2.0 GHz Turbo 1

Current Uncore frequencies:
Socket 0: min/max 1.4/2.0 GHz
Socket 1: min/max 1.4/2.0 GHz"
    contains "$stderr" "nothing was set"
    equal "$(limits 0)" "1200000 2000000"
}

@test "steps are listed, and what cannot be read is a dash" {
    play_acpi_cpufreq
    equal "$(likwid-setFrequencies -l)" $'Available frequencies:\n2.45 2.0 1.2 0.8'
    put "$CPUS"/cpu1/cpufreq 'scaling_cur_freq=<unknown>'
    rm "$CPUS"/cpufreq/boost
    run -0 likwid-setFrequencies -p
    contains "$output" "HWThread 1: governor    powersave min/cur/max 1.2/-/2.0 GHz Turbo -"
    lacks "$output" "Socket 0"
}

@test "without a driver, showing succeeds with a note and setting fails" {
    run -0 --separate-stderr likwid-setFrequencies -p -l -m
    equal "$output" ""
    contains "$stderr" "no cpufreq driver"
    refused "no cpufreq driver" -f 2
    refused "modprobe intel_uncore_frequency" --umax 2
}

@test "limits and governors reach the chosen CPUs alone" {
    play_intel_pstate
    equal "$(likwid-setFrequencies -c S1 -f 2.3 -g performance 2>&1)" ""
    likwid-setFrequencies -c 0 -x 0.9
    likwid-setFrequencies -c 1 --max 3.1
    equal "$(limits 0),$(limits 1)" "900000 2000000,1200000 3100000"
    equal "$(limits 2),$(limits 3)" "2300000 2300000,2300000 2300000"
    equal "$(held "$CPUS"/cpu{1,2}/cpufreq/scaling_governor)" "powersave performance"
}

@test "the minimum never passes the maximum on the way" {
    play_intel_pstate
    traced -y -e trace=write likwid-setFrequencies -c 0 -f 3
    equal "$(grep -o 'scaling_m..' calls | xargs)" "scaling_max scaling_min"
    traced -y -e trace=write likwid-setFrequencies -c 0 -f 1
    equal "$(grep -o 'scaling_m..' calls | xargs)" "scaling_min scaling_max"
}

@test "turbo uses the driver's switch, and says when that reaches other CPUs" {
    play_acpi_cpufreq
    run -0 likwid-setFrequencies -c 1 -t 0
    contains "$output" "off for all CPUs"
    equal "$(held "$CPUS"/cpufreq/boost)" 0
    equal "$(likwid-setFrequencies -t 1 2>&1)$(held "$CPUS"/cpufreq/boost)" 1
    play_cpufreq boost=1
    equal "$(likwid-setFrequencies -c 1 -t 0 2>&1)$(held "$CPUS"/{cpu0/,cpu1/,}cpufreq/boost)" "1 0 1"
    put "$CPUS"/intel_pstate no_turbo=0
    likwid-setFrequencies -t 0
    equal "$(held "$CPUS"/intel_pstate/no_turbo)" 1
}

@test "a clock above the base needs turbo, whose range is not known while it is off" {
    play_intel_pstate
    refused "leave out -t 1" -t 1 -f 1.5
    put "$CPUS"/intel_pstate no_turbo=1
    play_cpufreq cpuinfo_max_freq=2400000
    refused "needs -t 1" -y 3
    likwid-setFrequencies -y 3 -t 1
    equal "$(limits 3) $(held "$CPUS"/intel_pstate/no_turbo)" "1200000 3000000 0"
}

@test "-reset gives the widest limits, the fastest governor and no turbo, unless told otherwise" {
    play_intel_pstate
    equal "$(likwid-setFrequencies -reset)" "Reset HWThreads 0-3"
    equal "$(limits 2) $(held "$CPUS"/{cpu2/cpufreq/scaling_governor,intel_pstate/no_turbo})" \
        "800000 3500000 performance 1"
    likwid-setFrequencies -reset -x 1 -g powersave -t 1
    equal "$(limits 2) $(held "$CPUS"/{cpu2/cpufreq/scaling_governor,intel_pstate/no_turbo})" \
        "1000000 3500000 powersave 0"
    rm -r "$CPUS"/intel_pstate
    play_cpufreq "scaling_available_governors=conservative ondemand"
    likwid-setFrequencies -reset
    equal "$(held "$CPUS"/cpu0/cpufreq/scaling_governor)" conservative
}

@test "the uncore limits reach every die of the CPUs' sockets" {
    play_intel_pstate
    likwid-setFrequencies -c 3 --umin 2.2 --umax 2.3
    equal "$(uncore_limits 00_die_00)" "1400000 2000000"
    equal "$(uncore_limits 02_die_00),$(uncore_limits 02_die_01)" "2200000 2300000,2200000 2300000"
    likwid-setFrequencies -ureset
    equal "$(uncore_limits 00_die_00),$(uncore_limits 02_die_01)" "1200000 2400000,1200000 2400000"
    mv "$UNCORE"/{package_00_die_00,uncore00}
    put "$UNCORE"/uncore00 package_id=0
    likwid-setFrequencies -c S0 --umax 1.8
    equal "$(held "$UNCORE"/uncore00/max_freq_khz),$(uncore_limits 02_die_00)" "1800000,1200000 2400000"
}

@test "a bad value is refused before anything is set" {
    play_intel_pstate
    refused "nothing to do"
    refused "not a clock in GHz" -f 2400
    refused "not a clock in GHz" -f 2,4
    refused "0 or 1" -t 2
    refused "0.8 to 3.5 GHz, not at 0.5" -x 0.5
    refused "above its maximum of 2.0" -x 2.2
    refused "it has: performance powersave" -f 1.5 -g perf
    refused "steps of 0.1" -f 1.5 --umin 1.25
    refused "0.8 to 3.5 GHz" --umax 4
    refused "above its maximum of 1.3" --umax 1.3
    put "$CPUS"/cpu3/cpufreq "scaling_available_frequencies=2000000 1200000"
    refused "CPU 3 has no step of 1.5 GHz" -f 1.5
}

@test "a refused write names its cure" {
    play_intel_pstate
    chmod -R a+rwX root
    chmod a-w "$CPUS"/cpu3/cpufreq/scaling_max_freq
    run -1 as_ordinary_user likwid-setFrequencies -f 1.5
    contains "$output" "cpu3/cpufreq/scaling_max_freq: Permission denied; run it as root"
    equal "$(limits 0)" "1200000 2000000"
    for pair in "EPERM:BIOS setup" "EROFS:on the host" "EINVAL:the driver refuses"; do
        put "$CPUS"/intel_pstate no_turbo=1
        run -1 traced -P "$PWD/$CPUS/intel_pstate/no_turbo" -e "inject=write:error=${pair%:*}" \
            likwid-setFrequencies -t 1
        contains "$output" "${pair#*:}"
    done
}

@test "a limit that the kernel does not keep gets a note" {
    play_intel_pstate
    ln -sf scaling_max_freq "$CPUS"/cpu1/cpufreq/scaling_min_freq
    run -0 likwid-setFrequencies -x 1 -y 1.5
    contains "$output" "keeps the minimum of CPU 1 at 1.5 GHz, not 1.0"
}
