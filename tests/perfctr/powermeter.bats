#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # scripts for another shell; bats sets $stderr
load ../support/common
load perfctr
load machine

two_sockets() {
    fake_topology "pack:2 core:1 pu:1"
    export HWLOC_XMLFILE=fake/topology.xml HWLOC_THISSYSTEM=1 CORESCOPE_SYSROOT=fake/root
}

# put FILE TEXT: in the made-up /sys.
put() {
    mkdir -p "$(dirname "fake/root/sys/$1")"
    echo "$2" >"fake/root/sys/$1"
}

@test "each socket's domains, from the power PMU" {
    needs_fake_machine
    needs_two_cpus
    fake_topology "pack:2 core:1 pu:1"
    fake_power 0,1
    run -0 --separate-stderr with_fake_machine likwid-powermeter -s 400ms
    [ -z "$stderr" ]
    [ "$(grep -E '^(Measure|Domain)' <<<"$output" | xargs)" = "$(for n in 0 1; do
        echo "Measure for socket $n on CPU $n Domain PKG: Domain PP0: Domain DRAM:"
    done | xargs)" ]
    mapfile -t watts < <(awk '/^Power consumed: .* Watt$/ { print $3 }' <<<"$output")
    near "${watts[0]}" 100 15
    near "${watts[4]}" 60 15
    near "${watts[5]}" 20 15

    run -0 --separate-stderr with_fake_machine likwid-powermeter -p -c 1 -s 20ms
    contains "$output" "Group 1: CLOCK"
    lacks "$output" "HWThread 0"
}

@test "a command's energy on one socket, from powercap, and its exit status" {
    two_sockets
    fake_zone intel-rapl:0 package-0 0
    fake_zone intel-rapl:1 package-1 1000000
    fake_zone intel-rapl:1:0 dram 0
    run -7 likwid-powermeter -c 1 sh -c '"$0" feed "$1" 43500000; exit 7' "$WORK" \
        fake/root/sys/class/powercap/intel-rapl:1/energy_uj
    contains "$output" $'Measure for socket 1 on CPU 1\nDomain PKG:\nEnergy consumed: 42.5 Joules\n'
    near "$(awk '/^Power consumed:/ { print $3; exit }' <<<"$output")" \
        "$(awk '/^Runtime:/ { print 42.5 / $2 }' <<<"$output")" 0.01
    contains "$output" "Domain DRAM:"
    lacks "$output" "socket 0"
}

@test "without a source, the command still runs, and no energy is invented" {
    two_sockets
    run -0 --separate-stderr likwid-powermeter echo hello
    contains "$output" hello
    contains "$output" "Energy consumed: - Joules"
    [ ${#stderr_lines[@]} -eq 1 ]
    refused "--strict" likwid-powermeter --strict touch started
    refused "no socket 2" likwid-powermeter -c 2 touch started
    refused "twice" likwid-powermeter -c 0,0 touch started
    refused "unit" likwid-powermeter -s 4
}

@test "-i shows the clock range and the power limits" {
    two_sockets
    run -0 likwid-powermeter -i
    contains "$output" "modprobe intel_rapl_msr"
    fake_zone intel-rapl:0 package-0 0
    put class/powercap/intel-rapl:0/constraint_0_name long_term
    put class/powercap/intel-rapl:0/constraint_0_max_power_uw 165000000
    put class/powercap/intel-rapl:0/constraint_0_power_limit_uw 150000000
    put devices/system/cpu/cpu0/cpufreq/cpuinfo_min_freq 800000
    put devices/system/cpu/intel_pstate/no_turbo 0
    run -0 likwid-powermeter -i
    for line in $'Minimal clock:\t800.00 MHz' $'Turbo mode:\ton' "Info for RAPL domain PKG:" \
        "Thermal Spec Power: 165 Watt" "Power Limit (long_term): 150 Watt"; do
        contains "$output" "$line"
    done
}

@test "-t and -f show the temperatures of Intel's cores and AMD's sockets" {
    two_sockets
    run -1 likwid-powermeter -t
    contains "$output" "modprobe coretemp"
    put devices/system/cpu/cpu1/topology/physical_package_id 1
    put devices/system/cpu/cpu1/topology/core_id 4
    for pair in name:coretemp "temp1_label:Package id 1" temp1_input:70000 "temp6_label:Core 4" \
        temp6_input:50000; do
        put "class/hwmon/hwmon0/${pair%:*}" "${pair#*:}"
    done
    run -0 likwid-powermeter -t
    contains "$output" "Socket 1 HWThread 1: 50 C"
    put class/hwmon/hwmon0/name k10temp
    put class/hwmon/hwmon0/temp1_label Tctl
    run -0 likwid-powermeter -f
    contains "$output" "Socket 0: 158 F"
}
