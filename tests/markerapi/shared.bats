#!/usr/bin/env bats
# Socket-wide counters in regions, on made-up PMUs: each socket draws 100 W.
load ../support/common
load ../perfctr/machine
load markers

setup_file() { build_drive; }

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    needs_fake_machine
    needs_cpus_0_and_1
}

one_socket() { fake_topology "pack:1 core:2 pu:1" && fake_power 0; }
two_sockets() { fake_topology "pack:2 core:1 pu:1" && fake_power 0,1; }

# energy CPU_OPTION CPUS WORD...
energy() {
    run -0 --separate-stderr with_fake_machine likwid-perfctr "$1" "$2" -g ENERGY -m -O \
        "$DRIVE" "${@:3}"
}

# draws WATTS TAG COLUMN. The clock is read apart from the counter, and a thread may wait between.
draws() {
    near "$(paste <(cells "$2" PWR_PKG_ENERGY) <(cells "$2" "RDTSC Runtime [s]") |
        awk -v column="$3" 'NR == column { print $1 / $2 }')" "$1" 25
}

BOTH=(+a threads=1 "[" +a sleep=300 -a "]" -a)

@test "a socket is shown in its first column, and the other has 0" {
    one_socket
    energy -C 0,1 "${BOTH[@]}"
    draws 100 a 1
    [ "$(cells a PWR_PKG_ENERGY | tail -n +2)" = 0 ]
}

@test "each socket is counted for its own threads" {
    two_sockets
    energy -C 0,1 "${BOTH[@]}"
    draws 100 a 1
    draws 100 a 2
}

@test "without pinning, all sockets are counted as one" {
    two_sockets
    energy -c 0,1 "${BOTH[@]}"
    draws 200 a 1
    [ "$(cells a PWR_PKG_ENERGY | tail -n +2)" = 0 ]
}

@test "without pinning, a serial region has energy though a worker came first" {
    one_socket
    compile late "$BATS_TEST_DIRNAME/programs/late_leader.c" -fopenmp -DLIKWID_PERFMON -llikwid
    run -0 --separate-stderr with_fake_machine likwid-perfctr -g ENERGY -m -O ./late
    draws 100 serial 1
}

@test "threads and children on one CPU count the socket once" {
    one_socket
    energy -C 0 +a threads=2 [ +a sleep=150 -a ] forks=2 [ +a sleep=150 -a ] -a get=a
    seconds=$(csv_value get 3 <<<"$output")
    near "$(cells a PWR_PKG_ENERGY)" "$(awk "BEGIN { print 100 * $seconds }")" 25
}

@test "threads and children that follow one another all count" {
    one_socket
    energy -C 0 serial=2 [ +a sleep=100 -a ] repeat=2 [ forks=1 [ +a sleep=100 -a ] ]
    draws 100 a 1
}

# joules_are TAG SECONDS: the sleeps that add up to SECONDS may each last a little longer.
joules_are() {
    between "$(total "$1" PWR_PKG_ENERGY)" "$(awk "BEGIN { print 99 * $2 }")" \
        "$(awk "BEGIN { print 100 * $2 + 15 }")"
}

@test "a region that the first thread does not run has its energy" {
    one_socket
    energy -C 0,1 init threads=1 [ +a sleep=200 -a ]
    joules_are a 0.2
}

@test "a socket counts until its last thread or process has left" {
    one_socket
    for others in threads forks; do
        energy -C 0,1 init +a sleep=100 "behind=$others" [ +a sleep=500 -a ] sleep=100 -a join
        joules_are a 0.6
        near "$(csv_value "Power [W]" 2 <<<"$output")" 100 1
        between "$(csv_value "Time covered [s]" 2 <<<"$output")" 0.6 0.75
    done
}

@test "a socket does not count while all of its threads are outside" {
    one_socket
    energy -C 0,1 init behind=threads [ sleep=500 +a sleep=100 -a ] +a sleep=100 -a join
    joules_are a 0.2
}

# bats test_tags=tsan
@test "many threads that come and go never count a moment twice" {
    one_socket
    energy -C 0,1 init +all threads=8 [ repeat=50 [ +a sleep=2 +b -b -a +a sleep=24 -a ] ] -all
    near "$(csv_value "Power [W]" 2 <<<"$output")" 100 1
    between "$(total a PWR_PKG_ENERGY)" 130 "$(total all PWR_PKG_ENERGY)"
}

@test "a kill loses little of a region that some thread is always in" {
    one_socket
    run -137 --separate-stderr with_fake_machine likwid-perfctr -C 0,1 -g ENERGY -m -O "$DRIVE" \
        init +a threads=1 [ repeat=30 [ +a sleep=20 -a ] ] signal=9
    between "$(cells a PWR_PKG_ENERGY | tail -1)" 45 100
}

@test "a process that is killed or execs in a region does not keep the socket counting" {
    one_socket
    passes=(sleep=200 +a sleep=100 -a sleep=300 +a sleep=100 -a)
    energy -C 0 register=a behind=forks [ +a sleep=50 signal=9 ] join "${passes[@]}"
    joules_are a 0.2
    energy -C 0 +a sleep=50 exec "${passes[@]}"
    joules_are a 0.2
}

@test "GET and RESET take in what the socket has counted while another thread is inside" {
    one_socket
    energy -C 0,1 init behind=threads [ +a sleep=400 -a ] +a sleep=50 -a get=a sleep=200 reset=a join
    between "$(csv_value get 9 <<<"$output")" 4.9 15
    between "$(total a PWR_PKG_ENERGY)" 5 17
}

@test "past the limit on regions, GET and the tables have no energy, and not 0" {
    one_socket
    run -0 --separate-stderr with_fake_machine likwid-perfctr -C 0 -g energy-pkg -m -O -o out.csv \
        "$DRIVE" +first sleep=20 -first tags=65536 +late sleep=20 -late get=first get=late
    between "$(csv_value get 4 <<<"$output")" 2 10
    [ "$(grep ^get, <<<"$output" | tail -1 | cut -d, -f2,4)" = 1,nan ]
    output=$(grep -A8 'Region late' out.csv)
    [ "$(cells late energy-pkg)" = - ]
    contains "$stderr" "the limit is 65536"
}

@test "each repeat has its own energy" {
    one_socket
    run -0 --separate-stderr with_fake_machine likwid-perfctr -C 0 -g ENERGY -m -O -r 3 "$DRIVE" \
        +a sleep=200 -a
    joules_are a 0.2
}

@test "if one process switches groups, another does not count the socket for them too" {
    one_socket
    run -0 --separate-stderr with_fake_machine likwid-perfctr -C 0,1 -g TIME -g ENERGY \
        -g PWR_DRAM_ENERGY:PWR3 -m -O "$DRIVE" init behind=forks [ +a sleep=500 -a ] \
        +a sleep=100 -a switch +a sleep=200 -a join
    between "$(total a PWR_PKG_ENERGY 2)" 19.8 35
}

@test "the cost of reading the socket counts towards the note on short regions" {
    fake_topology "pack:1 core:2 pu:1"
    fake_memory 0 6
    run -0 --separate-stderr with_fake_machine likwid-perfctr -C 0 -g MEM -m -O "$DRIVE" \
        repeat=100 [ +a touch=1 -a ]
    contains "$stderr" "'a': so short"
}

@test "energy that stands still is absent" {
    one_socket
    # The software PMU's event 9 never counts.
    echo config:0-7 >fake/devices/power/format/event
    echo event=0x9 | tee fake/devices/power/events/energy-{pkg,cores,ram} >/dev/null
    energy -C 0 +a sleep=50 -a
    [ "$(cells a PWR_PKG_ENERGY)" = - ]
    contains "$stderr" "stands still"
}

@test "powercap gives a region its energy, through any number of wraps" {
    fake_zone intel-rapl:0 package-0 4000000000
    zone=fake/root/sys/class/powercap/intel-rapl:0/energy_uj
    run -0 env CORESCOPE_SYSROOT="$PWD/fake/root" likwid-perfctr -C 0 -g PWR_PKG_ENERGY:PWR0 -m -O \
        "$DRIVE" +a shell="for uj in 3000000000 2000000000; do
            echo \$uj >new && mv new $zone && sleep 0.4; done" -a
    near "$(cells a PWR_PKG_ENERGY)" "$(awk 'BEGIN { print 2 * 4294.967296 - 2000 }')" 0.001
}

@test "energy is absent for a region under 10 ms" {
    one_socket
    energy -C 0 repeat=2000 [ +brief -brief ]
    [ "$(cells brief PWR_PKG_ENERGY)" = - ]
    contains "$stderr" "10 ms"
}

@test "memory channels add up" {
    fake_topology "pack:1 core:2 pu:1"
    fake_memory 0 3
    run -0 with_fake_machine likwid-perfctr -C 0 -g MEM -m -O "$DRIVE" +a sleep=300 -a
    near "$(csv_value "Memory bandwidth [MBytes/s]" 2 <<<"$output")" $((3 * 2 * 64000)) 25
}
