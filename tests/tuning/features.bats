#!/usr/bin/env bats
# likwid-features, on a made-up tree.
load ../support/common
load tree

setup() {
    play_bare_machine
    play_intel_pstate
    put root/proc $'cpuinfo=vendor_id\t: GenuineIntel\nflags\t\t: fpu nx pebs_x bts rep_good\nbugs\t\t: monitor'
}

state() { awk -v name="$1" '$1 == name { print $2 }' <<<"$output"; }

@test "-a lists LIKWID's names, none of them as modifiable" {
    run -0 likwid-features -a
    equal "${#lines[@]} ${lines[0]}${lines[1]}${lines[19]}" $'21 Available features:\tHW_PREFETCHER\tTM2'
    equal "$(grep -c '\*' <<<"$output")" 1
}

@test "-l shows what the kernel tells, and a dash for the rest" {
    run -0 --separate-stderr likwid-features -l -c 0,2
    equal "${lines[0]}" $'Feature               HWThread 0\tHWThread 2\t'
    equal "${lines[1]}" $'HW_PREFETCHER         -\t-\t'
    equal "${lines[18]}" $'TURBO_MODE            on\ton\t'
    equal "$(state FAST_STRINGS) $(state BRANCH_TRACE_STORAGE) $(state XD_BIT)" "on on on"
    equal "$(state PEBS) $(state MONITOR)" "off off"
    contains "$stderr" "model-specific register"
}

@test "Intel's bits are not guessed for another vendor" {
    sed -i s/GenuineIntel/AuthenticAMD/ root/proc/cpuinfo
    put "$CPUS"/intel_pstate no_turbo=1
    run -0 likwid-features -l -c 0
    equal "$(state FAST_STRINGS) $(state PEBS) $(state TURBO_MODE)" "- - off"
}

@test "a change fails with its cure, unless the feature is so already" {
    equal "$(likwid-features -c 1 -e XD_BIT -d pebs)" \
        $'Enabled XD_BIT for HWThread 1\nDisabled PEBS for HWThread 1'
    run -1 likwid-features -c 0 -d HW_PREFETCHER,CL_PREFETCHER
    contains "$output" "cannot disable HW_PREFETCHER"
    contains "$output" "BIOS setup"
    run -1 likwid-features -c 0 -d TURBO_MODE
    contains "$output" "likwid-setFrequencies -t 0"
    run -1 likwid-features -c 0 -e PREFETCH
    contains "$output" "no feature 'PREFETCH'"
    run -1 likwid-features -l
    contains "$output" "with -c"
}
