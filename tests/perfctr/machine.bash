# shellcheck shell=bash
# Plays a machine with other PMUs. They have type 1, the kernel's software PMU, on which config 0
# counts nanoseconds: so a count with scale 1e-7 reads 100 a second through the real system call.
# The trees are made in ./fake, and seen by whatever with_fake_machine runs.

# needs_fake_machine: skips the test without a mount namespace or the right to count on CPUs.
needs_fake_machine() {
    unshare --mount true 2>/dev/null || skip "made-up PMUs need root, for a mount namespace"
}

# fake_pmu NAME [CPUMASK]: without a cpumask it counts for each thread, as "cpu" does.
# Its format fields lie in config1 and config2, so that any encoding leaves config at 0.
fake_pmu() {
    local pmu=fake/devices/$1 field
    mkdir -p "$pmu/events" "$pmu/format"
    echo 1 >"$pmu/type"
    [ $# -lt 2 ] || echo "$2" >"$pmu/cpumask"
    echo config1:0-15 >"$pmu/format/event"
    echo config1:16-47 >"$pmu/format/umask"
    for field in cmask edge inv any rdwrmask; do
        echo config2:0-15 >"$pmu/format/$field"
    done
}

# fake_event PMU NAME [SCALE UNIT]
fake_event() {
    local event=fake/devices/$1/events/$2
    echo event=0x1 >"$event"
    [ "$1" != power ] || echo event=0xeee >"$event" # programs/ticking.c knows energy by this code
    [ $# -lt 3 ] || { echo "$3" >"$event.scale" && echo "$4" >"$event.unit"; }
}

# fake_power CPUMASK: each socket draws 100 W, its cores 60 W and its memory 20 W. As with RAPL,
# the counts advance once a millisecond.
fake_power() {
    [ -e "$BATS_FILE_TMPDIR/ticking" ] ||
        TEST_CFLAGS='' compile "$BATS_FILE_TMPDIR/ticking" "$SOURCE_DIR/tests/perfctr/programs/ticking.c"
    fake_pmu power "$1"
    fake_event power energy-pkg 1e-7 Joules
    fake_event power energy-cores 6e-8 Joules
    fake_event power energy-ram 2e-8 Joules
}

# fake_memory CPUMASK CHANNELS: each channel of each socket reads and writes 10^9 lines a second.
fake_memory() {
    local channel
    for ((channel = 0; channel < $2; channel++)); do
        fake_pmu "uncore_imc_$channel" "$1"
        fake_event "uncore_imc_$channel" cas_count_read 6.103515625e-5 MiB
        fake_event "uncore_imc_$channel" cas_count_write 6.103515625e-5 MiB
    done
}

# fake_topology DESCRIPTION [MODEL]: an hwloc synthetic description whose CPUs exist here, with
# that Intel processor, or a Skylake server's. "pack:2 core:1 pu:1" makes sockets of CPUs 0 and 1.
fake_topology() {
    local name value infos=
    mkdir -p fake
    while read -r name value; do
        infos+="<info name=\"$name\" value=\"$value\"/>"
    done <<<$'CPUVendor GenuineIntel\nCPUFamilyNumber 6\nCPUStepping 4\nCPUModelNumber '"${2:-85}"
    lstopo-no-graphics --input "$1" --of xml 2>/dev/null |
        sed "/type=\"Package\"/a $infos" >fake/topology.xml
}

# fake_zone FOLDER NAME MICROJOULES: a powercap zone with a 32-bit counter, for
# CORESCOPE_SYSROOT=fake/root.
fake_zone() {
    local zone=fake/root/sys/class/powercap/$1
    mkdir -p "$zone"
    echo "$2" >"$zone/name"
    echo "$3" >"$zone/energy_uj"
    echo $((1 << 32)) >"$zone/max_energy_range_uj"
}

# with_fake_machine COMMAND...: runs it on that machine, which has no other hardware PMU.
with_fake_machine() {
    mkdir -p fake/devices/software
    echo 1 >fake/devices/software/type
    local topology=() ticking=()
    [ ! -f fake/topology.xml ] ||
        topology=("HWLOC_XMLFILE=$PWD/fake/topology.xml" HWLOC_THISSYSTEM=1)
    [ ! -d fake/devices/power ] || ticking=("$BATS_FILE_TMPDIR/ticking")
    unshare --mount sh -c 'mount --bind fake/devices /sys/bus/event_source/devices && exec "$@"' \
        sh "${ticking[@]}" env "${topology[@]}" "$@"
}
