#!/usr/bin/env bats
# Regions give right counts, however a program arranges them.
# shellcheck disable=SC2016
load ../support/common
load markers

setup_file() { build_drive; }

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    needs_perf_event
}

@test "a region holds its own work, with or without the optional calls" {
    marked init threadinit register=a register=unused touch=500 \
        repeat=3 [ +a touch=1000 -a touch=500 ] close
    has_region a 3 3000
    lacks "$output" unused
    marked +a touch=1000 -a
    has_region a 1 1000
}

@test "the text has LIKWID's title and region table, in the order of first use" {
    run -0 --separate-stderr likwid-perfctr -C N:0 -g TIME -m "$DRIVE" +z sleep=20 -z +a sleep=1 -a
    [ "$(grep '^Region' <<<"$output")" = $'Region z, Group 1: TIME\nRegion a, Group 1: TIME' ]
    contains "$output" "|    Region Info    | HWThread "
    between "$(awk '/RDTSC Runtime/ { print $6; exit }' <<<"$output")" 0.02 60
}

@test "a region's time lies between the program's sleep and the whole run's" {
    before=$EPOCHREALTIME
    run -0 likwid-perfctr -C N:0 -g CLOCK -m -O "$DRIVE" +a sleep=200 -a +b touch=3000 -b
    between "$(cells a "RDTSC Runtime [s]")" 0.2 "$(awk "BEGIN { print $EPOCHREALTIME - $before }")"
    between "$(cells a TASK_CLOCK)" 0 1e8
    between "$(cells b TASK_CLOCK)" 1e5 "$(cells b "RDTSC Runtime [s]" | awk '{ print $1 * 1.1e9 }')"
}

@test "CPU utilisation stays within 100% in the shortest regions" {
    run -0 --separate-stderr likwid-perfctr -C N:0 -g CLOCK -m -O "$DRIVE" tags=50
    between "$(grep '^CPU utilisation' <<<"$output" | cut -d, -f2 | sort -g | tail -1)" 10 100
}

@test "nested regions are inclusive, and a tag adds up over its callers" {
    marked +a touch=1000 +b touch=2000 -b -a +b touch=500 -b
    has_region a 1 3000
    has_region b 2 2500
}

@test "--tree has each path, inclusive and exclusive" {
    run -0 --separate-stderr likwid-perfctr -C N:0 -g "$FAULT_EVENT" -m -O --tree "$DRIVE" \
        +a touch=1000 repeat=2 [ +b touch=1000 -b ] -a +b touch=500 -b
    exclusive=${output#*Tree exclusive}
    about "$(csv_value a 4 <<<"$output")" 3000
    about "$(csv_value a 4 <<<"$exclusive")" 1000
    about "$(csv_value "a => b" 4 <<<"$exclusive")" 2000
    about "$(csv_value b 4 <<<"$exclusive")" 500
    [ "$(csv_value "a => b" 2 <<<"$output")" = 2 ]
    run -0 likwid-perfctr -C N:0 -g TIME -m --tree "$DRIVE" +a +b -b -a
    contains "$output" $'\n|   b '
}

@test "a recursion counts each call, and its work once" {
    marked repeat=5 [ +r touch=200 ] repeat=5 [ touch=100 -r ]
    has_region r 5 1500
    marked repeat=1000 [ +a touch=1 +b touch=2 ] repeat=1000 [ -b -a ]
    has_region a 1000 3000
    has_region b 1000 2999
    [ "$(warnings region)" = 0 ]
}

@test "overlapping regions keep their own counts" {
    marked repeat=2 [ +a touch=500 +b touch=1000 -a touch=2000 -b ]
    has_region a 2 3000
    has_region b 2 6000
    marked repeat=2 [ starts=40 touch=1000 -t0 touch=1000 +t0 stops=40 ]
    has_region t0 4 2000
    has_region t39 2 4000
}

@test "a forgotten stop loses that pass alone, and gets one warning" {
    marked repeat=2 [ repeat=5 [ +a touch=300 -a touch=100 ] +a touch=100 ] get=a
    has_region a 10 3000
    about "$(csv_value get 4 <<<"$output")" 3000
    [ "$(warnings "'a'")" = 1 ]
}

@test "SWITCH goes round the groups, and splits an open region between them" {
    run -0 likwid-perfctr -C N:0 -g "$FAULT_EVENT" -g "$FAULT_EVENT,MINOR_FAULTS:SW1" \
        -m -O "$DRIVE" \
        +a touch=1000 -a switch +a touch=2000 -a threads=2 [ +t touch=500 -t ] \
        +open touch=700 switch touch=1400 -open +a touch=500 -a
    has_region a 2 1500 1
    has_region a 1 2000 2
    has_region t 2 1000 2
    has_region open 1 700 2
    has_region open 1 1400 1
}

@test "without SWITCH, every region has every group" {
    run -0 --separate-stderr likwid-perfctr -C N:0 -g "$FAULT_EVENT" -g TIME \
        -g "MINOR_FAULTS:SW1,$FAULT_EVENT" -m -O "$DRIVE" \
        +a touch=1000 +b touch=500 -b -a threads=1 [ +b touch=300 -b ] +brief -brief
    for group in 1 3; do
        has_region a 1 1500 $group
        has_region b 2 800 $group
    done
    about "$(cells a MINOR_FAULTS 3)" 1500
    [ "$(cells b "call count" 2)" = 2 ]
    lacks "$stderr" "measured nothing"
    lacks "$stderr" "'brief', 'brief'"
}

@test "a group that no SWITCH reaches gets a note" {
    run -0 likwid-perfctr -C N:0 -g "$FAULT_EVENT" -g CLOCK -g TIME -m "$DRIVE" +a -a switch +a -a
    contains "$output" "group 3 (TIME) measured nothing"
    lacks "$output" "group 1 ("
}

@test "a pass that SWITCH brings back to a group is still one call there" {
    run -0 likwid-perfctr -C N:0 -g "$FAULT_EVENT" -g "MINOR_FAULTS:SW1,$FAULT_EVENT" -m -O \
        "$DRIVE" repeat=2 [ +a touch=100 switch touch=200 switch touch=400 switch switch -a ]
    has_region a 2 1000 1
    has_region a 2 400 2
}

@test "a program that reuses our descriptors is neither read from nor closed" {
    head -c 4096 /dev/zero >input
    ulimit -n 256
    run -0 --separate-stderr likwid-perfctr -C N:0 -g "$FAULT_EVENT" -g OS -m -O "$DRIVE" \
        serial=1 [ +a -a reuse=input +b touch=100 -b switch +b -b ] descriptors
    contains "$output" descriptors,0,0
    [ "$(cells b "call count") $(cells b PAGE_FAULTS)" = "1 -" ]
    contains "$stderr" "the program closed the descriptors"
}

@test "the tree says why a region that was reset has no exclusive values" {
    run -0 likwid-perfctr -C N:0 -g TIME -m --tree "$DRIVE" +a +b -b -a reset=a +a +b -b -a
    contains "$output" "region 'a => b': outlasted the enclosing region"
}

@test "a program that loads liblikwid.so at run time gets the tool's" {
    [ -z "${TEST_CFLAGS:-}" ] || skip "Python lacks the sanitizer's runtime"
    run -0 env -u LD_LIBRARY_PATH likwid-perfctr -C N:0 -g TIME -m -O python3 -c 'import ctypes
library = ctypes.CDLL("liblikwid.so")
library.likwid_markerStartRegion(b"a")
library.likwid_markerStopRegion(b"a")'
    [ "$(cells a "call count")" = 1 ]
}

@test "GET gives the thread's totals, and RESET zeroes them" {
    marked +a touch=1000 -a get=a reset=a status +a touch=400 -a get=a get=unknown
    mapfile -t gets < <(grep ^get, <<<"$output")
    [[ ${gets[0]} == get,1,* && ${gets[1]} == get,1,* && ${gets[2]} == get,0,0,0 ]]
    about "${gets[0]##*,}" 1000
    about "${gets[1]##*,}" 400
    contains "$output" status,0
    has_region a 1 400
}

@test "a CPU's runtime is the time in which any of its threads is in the region" {
    marked +all threads=4 [ +together sleep=200 -together ] serial=3 [ +apart sleep=100 -apart ] -all
    together=$(cells together "RDTSC Runtime [s]") apart=$(cells apart "RDTSC Runtime [s]")
    between "$together" 0.2 60
    between "$apart" 0.3 60
    between "$(awk "BEGIN { print $together + $apart }")" 0.5 "$(cells all "RDTSC Runtime [s]")"
}

@test "where the records cannot tell that time, it is absent" {
    marked threads=2 [ repeat=3 [ +a sleep=20 touch=100 -a sleep=60 ] ]
    has_region a 6 600
    [ "$(cells a "RDTSC Runtime [s]")" = - ]
    contains "$stderr" "region 'a': threads shared a CPU"
}

@test "more threads than CPUs share a column; unpinned ones have their own" {
    marked threads=16 [ +a touch=500 -a ]
    has_region a 16 8000
    [ "$(cells a "call count")" = 16 ]
    [ "$(nproc)" -gt 1 ] || skip "on one CPU every thread is pinned"
    run -0 likwid-perfctr -g "$FAULT_EVENT" -m -O "$DRIVE" threads=5 [ +a touch=500 -a ]
    [ "$(cells a "call count" | xargs)" = "1 1 1 1 1" ]
    for thread in {1..5}; do about "$(cells a PAGE_FAULTS | sed -n "${thread}p")" 500; done
    contains "$output" "Region Info,Thread 1,Thread 2,"
}

# bats test_tags=nosan
@test "10,000 short-lived threads release their descriptors" {
    ulimit -n 64
    marked serial=10000 [ +a touch=1 -a ] shell='ls /proc/$PPID/fd >descriptors'
    [ "$(cells a "call count")" = 10000 ]
    between "$(cells a PAGE_FAULTS)" 10000 11000
    between "$(wc -l <descriptors)" 3 10
}

@test "many threads at once get descriptors beyond a low soft limit" {
    [ "$(ulimit -Hn)" -ge 2048 ] || skip "the hard limit of descriptors is low"
    ulimit -Sn 32
    marked threads=60 [ +a touch=100 sleep=100 -a ]
    between "$(cells a PAGE_FAULTS)" 6000 9000
}

@test "forked children add their own passes, and none of their parent's" {
    marked init +w touch=1000 -w forks=3 [ +w touch=1000 -w close ] close
    has_region w 4 4000
    marked +outer forks=2 [ +w touch=1500 -w ] -outer
    has_region w 2 3000
    [ "$(total outer "call count")" = 1 ]
    [ "$(warnings outer)" = 0 ]
}

@test "a child can end a region that its parent began" {
    marked +a touch=2000 forks=1 [ touch=3000 -a ] -a
    [ "$(total a "call count")" = 2 ]
    between "$(total a PAGE_FAULTS)" 5000 5400
}

@test "a program's regions outlast its exec, and exec'd children count" {
    marked +a touch=1000 -a forks=2 [ exec +a touch=1000 -a ] exec +a touch=1000 -a
    has_region a 4 4000
}

@test "OpenMP: a region may span parallel blocks, also after one before INIT" {
    compile blocks "$PROGRAMS/blocks.c" -fopenmp -DLIKWID_PERFMON -llikwid
    OMP_NUM_THREADS=3 run -0 --separate-stderr likwid-perfctr -C N:0 -g "$FAULT_EVENT" -m -O ./blocks
    [ "$(total span "call count")" = 3 ]
    near "$(total span PAGE_FAULTS)" 6400 7
    stderr=$(grep -v 'shared a CPU' <<<"$stderr")
    [ "$(warnings span)" = 0 ]
}

@test "10,000 regions stay apart" {
    run -0 --separate-stderr likwid-perfctr -C N:0 -g TIME -m -o out.csv "$DRIVE" \
        repeat=2 [ tags=10000 ]
    [ "$(grep -c '^call count,2' out.csv)" = 10000 ]
    [ "$(grep '^TABLE.* Raw,' out.csv | sort -u | wc -l)" = 10000 ]
}

@test "tags of any text stay distinct in tables, CSV, JSON and XML" {
    long=$(printf '%5000s' '' | tr ' ' x)
    tags=("${long}1" "${long}2" "a b" "x,y" "f<T>::g" r-1 loop loop2 'q"&' $'a\nb' 'a\nb' é ""
        $'\xff' $'\xfe')
    words=()
    for tag in "${tags[@]}"; do words+=("+$tag" "-$tag"); done
    for suffix in txt csv json xml; do
        likwid-perfctr -C N:0 -g TIME -m -o out.$suffix "$DRIVE" "${words[@]}" 2>/dev/null
    done
    [ "$(grep -a '^Region ' out.txt | LC_ALL=C sort -u | wc -l)" = ${#tags[@]} ]
    python3 - "${tags[@]}" <<'END'
import csv, json, sys, xml.etree.ElementTree as xml
tags = sys.argv[1:]
rows = csv.reader(open("out.csv", newline="", errors="surrogateescape"), strict=True)
in_xml = xml.parse("out.xml").iter("region")
for found in ([row[1][len("Region "):] for row in rows if row[0] == "TABLE"],
              list(json.load(open("out.json"))["TIME"]),
              [region.findtext("name") for region in in_xml]):
    assert len(set(found)) == len(tags) and set(tags[:9]) <= set(found), found
END
}

@test "misuse gets one warning for each tag, and -EFAULT" {
    marked repeat=100 [ -never ] status threads=3 [ -never ] +a repeat=9 [ reset=a ] status \
        touch=500 -a reset=unknown repeat=2 [ null ] status
    [ "$(grep -c status,-14 <<<"$output")" = 3 ]
    for part in "'never'" "'a'" "'unknown'" NULL; do [ "$(warnings "$part")" = 1 ]; done
    has_region a 1 500
    lacks "$output" never
}

@test "a tag may have 65,535 bytes" {
    longest=$(printf '%65535s' '' | tr ' ' x)
    marked "+$longest" "-$longest" repeat=2 [ "+${longest}y" "-${longest}y" ] status
    [ "$(cells "$longest" "call count")" = 1 ]
    [ "$(warnings "longer than 65535 bytes")" = 1 ]
    contains "$output" status,-14
}

@test "only a region that is too short for the markers gets that warning" {
    marked repeat=20000 [ +brief -brief ] +long sleep=20 -long
    contains "$stderr" "region 'brief': so short that measuring costs more than 5%"
    lacks "$stderr" "'long'"
}

@test "counts are absent, with the cause, if the program closes their descriptors" {
    marked +a closeall touch=100 -a
    [ "$(cells a PAGE_FAULTS)" = - ]
    [ "$(cells a "call count")" = 1 ]
    contains "$stderr" "closed the descriptors"
}

@test "an ordinary user gets page faults and context switches" {
    cp "$DRIVE" drive
    run -0 as_ordinary_user likwid-perfctr -C N:0 -g "$FAULT_EVENT,CONTEXT_SWITCHES:SW1" \
        -m -O ./drive +a touch=1000 repeat=20 [ sleep=1 ] -a
    has_region a 1 1000
    between "$(cells a CONTEXT_SWITCHES)" 20 2000
}

# bats test_tags=tsan
@test "threads start, stop, switch, query and end at the same time" {
    run -0 likwid-perfctr -g "$FAULT_EVENT" -g TIME -m -O "$DRIVE" \
        threads=4 [ threadinit repeat=20 [ tags=30 get=t1 -never serial=1 [ +b -b ] switch ] \
        write=file.txt ] close
    [ $(($(total t29 "call count" 1) + $(total t29 "call count" 2))) = 80 ]
    [ $(($(total b "call count" 1) + $(total b "call count" 2))) = 80 ]
}
