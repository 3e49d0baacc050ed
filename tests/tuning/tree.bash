# shellcheck shell=bash
# Plays a machine of two sockets with two CPUs each, in ./root. The files are those of the kernel's
# documentation for cpufreq, intel_uncore_frequency and hwmon. The sockets' own numbers are 0 and 2.

CPUS=root/sys/devices/system/cpu
UNCORE=$CPUS/intel_uncore_frequency

# put FOLDER FILE=TEXT...
put() {
    local pair
    [ -d "$1" ] || mkdir -p "$1"
    for pair in "${@:2}"; do echo "${pair#*=}" >"$1/${pair%%=*}"; done
}

# held FILE...: their texts, with blanks between them.
held() { awk '{ printf "%s%s", (NR > 1 ? " " : ""), $0 }' "$@"; }

play_bare_machine() {
    cd "$BATS_TEST_TMPDIR" || return
    export CORESCOPE_SYSROOT=$PWD/root HWLOC_SYNTHETIC="pack:2 [numa] core:2 pu:1"
    for cpu in 0 1 2 3; do
        put $CPUS/cpu$cpu/topology physical_package_id=$((cpu & 2)) core_id=$((cpu % 2 * 4))
    done
}

# play_cpufreq FILE=TEXT...
play_cpufreq() {
    for cpu in 0 1 2 3; do
        put $CPUS/cpu$cpu/cpufreq cpuinfo_min_freq=800000 cpuinfo_max_freq=3500000 \
            scaling_min_freq=1200000 scaling_max_freq=2000000 scaling_cur_freq=$((1894561 + cpu)) \
            scaling_governor=powersave "$@"
    done
}

play_intel_pstate() {
    play_cpufreq "scaling_available_governors=performance powersave" base_frequency=2400000
    put $CPUS/intel_pstate no_turbo=0
    for die in 00_die_00 02_die_00 02_die_01; do
        put $UNCORE/package_$die min_freq_khz=1400000 max_freq_khz=2000000 current_freq_khz=1700000 \
            initial_min_freq_khz=1200000 initial_max_freq_khz=2400000
    done
}

play_acpi_cpufreq() {
    play_cpufreq "scaling_available_governors=conservative ondemand powersave " \
        "scaling_available_frequencies=2450000 2000000 1200000 800000 "
    put $CPUS/cpufreq boost=1
}
