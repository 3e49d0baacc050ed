#!/usr/bin/env bats
# likwid-topology's formats, and the domains of machines that are no regular grid.
# shellcheck disable=SC2154 # run sets $stderr
load ../support/common
load ../pin/programs

# Made up. Socket 0: two SMT cores, four small cores on one L2, node 0, HBM node 3, a console's
# VGA adapter and a network card. Socket 1: CPUs 10 and 12 (11 and 13 offline), no known cache,
# node 2 and a GPU.
IRREGULAR=$BATS_TEST_DIRNAME/irregular.xml

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# values LABEL: what follows it in the text on stdin, for every such row, with "|" between.
values() { sed -n "s/^$1\t*//p" | paste -sd '|'; }

@test "this machine's CPUs, sockets and clock agree with the kernel's" {
    # The library behind hwloc's PCI plug-in leaks, and is unloaded before it could be suppressed.
    LSAN_OPTIONS=detect_leaks=0 run -0 likwid-topology -C -c -g -G
    equals "$(grep -cE '^([0-9]+ +){5}' <<<"$output")" "$(getconf _NPROCESSORS_ONLN)"
    equals "$(values Sockets: <<<"$output")" "$(lscpu -p=SOCKET | grep -v '#' | sort -u | wc -l)"
    [[ $(values "Free memory:" <<<"$output") =~ ^[0-9]+\.[0-9]+\ MB ]]
    if [ "$(uname -m)" = x86_64 ]; then # BogoMIPS are twice the time-stamp counter's MHz.
        near "$(values "CPU clock:" <<<"$output" | cut -d ' ' -f 1)" \
            "$(awk '/^bogomips/ { print $3 / 2000; exit }' /proc/cpuinfo)" 2
    fi
}

@test "under taskset only the allowed CPU has a star" {
    use_two_cpus
    equals "$(taskset -c "$B" likwid-topology | awk '$6 == "*" { print $1 }')" "$B"
}

@test "text, cache details, drawing and CSV match LIKWID's" {
    needs_reference likwid/captures/unrestricted
    export HWLOC_XMLFILE=$REFERENCE/lstopo.xml
    # LIKWID 5.2 lacks the dies' row, and leaves its CSV table aligned with blanks.
    comparable() {
        grep -vE '^(CPU type|CPU dies|Free memory):' |
            sed -E '/^(HWThread|[0-9]+)[ ,].*,$|^HWThread /{ s/[ ,]+/,/g; s/,$// }'
    }
    for option in "" -c -g -O; do
        diff <(likwid-topology $option | comparable) <(comparable <"$REFERENCE/likwid-topology$option.txt")
    done
}

@test "an irregular machine shows each cache size, core kind, memory-only node and device" {
    HWLOC_XMLFILE=$IRREGULAR run -0 likwid-topology -G -C -c
    equals "$(values "Cores per socket:" <<<"$output")" 6
    equals "$(values "CPU clock:" <<<"$output")" "2.50 GHz"
    equals "$(values Size: <<<"$output")" "1.25 MB|2.50 MB"
    equals "$(values "Number of sets:" <<<"$output")" "2048|4096"
    equals "$(values "Cache groups:" <<<"$output")" "( 0 1 ) ( 2 3 )|( 4 5 6 7 )"
    equals "$(values Domain: <<<"$output")" "0|3|2"
    equals "$(values Processors: <<<"$output")" "( 0 1 2 3 4 5 6 7 )|( )|( 10 12 )"
    equals "$(values "Total memory:" <<<"$output")" "2097152.0 MB|16384.0 MB|8192.0 MB"
    equals "$(values "Free memory:" <<<"$output")" "-|-|-"
    equals "$(values "Memory only:" <<<"$output")" HBM
    equals "$(values "Affinity domain:" <<<"$output")" "M1|G0"
    HWLOC_XMLFILE=$IRREGULAR omits Acme likwid-topology
    needs_hwloc 2.4 "kinds of cores"
    equals "$(values Name: <<<"$output")" "Small|Big|Acme Accelerator|Acme Fabric"
    equals "$(values CPUs: <<<"$output")" "( 4 5 6 7 10 12 )|( 0 1 2 3 )"
}

@test "memory-only nodes are no M domains, and a GPU has a G domain" {
    export HWLOC_XMLFILE=$IRREGULAR
    equals "$(likwid-pin -c M:scatter -p)" 0,10,2,12,4,5,6,7,1,3
    equals "$(likwid-pin -c G0:1@G0 -p)" 12,10,12
    equals "$(likwid-pin -p -G | grep -o '[MG][0-9]' | paste -s)" $'M0\tM1\tG0'
    run -1 likwid-pin -c 11 -p
    contains "$output" "CPU 11 is offline; usable CPUs: 0-7,10,12"
}

@test "the ASCII drawing of an irregular machine keeps its frame" {
    HWLOC_XMLFILE=$IRREGULAR likwid-topology -g | sed -n '/^Graphical/,$p' >drawing
    equals "$(awk '/^[+|]/ { print length }' drawing | uniq)" 75 27
    grep -qE '^\| \| 1.25 MB \| \| 1.25 MB \| \| +2.50 MB +\| \|$' drawing
}

@test "JSON, XML, CSV and SVG files are strictly valid, whatever the CPU's name" {
    export HWLOC_XMLFILE=$IRREGULAR
    name='=Odd, "quoted" <CPU> @ 2.50GHz'
    for suffix in json xml csv svg; do likwid-topology -c -G -o "t.$suffix"; done
    equals "$(jq -c '.Info["CPU name:"] == $name, .Sockets["Socket 1:"], .Topology[9].Core,
        .["Cache Topology L2 (2)"]["Size:"], .["NUMA Topology 3"]["Free memory:"]' --arg name "$name" t.json)" \
        true "[10,12]" 7 '"2.50 MB"' null
    equals "$(xmllint --xpath 'concat(/node/info/name, "|", count(/node/threads/thread), "|",
        /node/caches/cache[2]/size, "|", /node/numa/domain[3]/processors)' t.xml)" "$name|10|2560|10,12"
    equals "$(python3 -c 'import csv
rows = list(csv.reader(open("t.csv"), strict=True))
print(rows[1][1], len({len(row) for row in rows}))')" "'$name 1"
    equals "$(xmllint --xpath 'count(//*[@class="cpu"])' t.svg)" 10
}

@test "the suffix picks the format, and %h the host's name" {
    likwid-topology -o %h.txt
    likwid-topology -O -o csv.txt
    likwid-topology --output plain
    run -0 likwid-topology -o t.odd
    contains "$output" "the file is CSV"
    contains "$(head -n 1 "$(uname -n | cut -d . -f 1).txt")" -----
    equals "$(head -qn 1 csv.txt plain t.odd | cut -d , -f 1-3 | uniq)" STRUCT,Info,3
    run -1 likwid-topology -o missing/t.txt
    contains "$output" missing/t.txt
}

@test "a picture of 256 CPUs is no wider than one of 32, and shows them all" {
    HWLOC_SYNTHETIC="pack:1 l3:2 core:8 pu:2" likwid-topology -o small.svg
    HWLOC_SYNTHETIC="pack:2 l3:8 core:8 pu:2" likwid-topology -o large.svg
    equals "$(xmllint --xpath 'string(/*/@width)' large.svg)" "$(xmllint --xpath 'string(/*/@width)' small.svg)"
    equals "$(xmllint --xpath 'count(//*[@class="cpu"][@x < /*/@width][@y < /*/@height])' large.svg)" 256
}

@test "dies count across the node in domains, and within their socket in the table" {
    needs_hwloc 2.1 dies
    export HWLOC_SYNTHETIC="pack:2 die:2 l3:2 [numa] core:4 pu:2"
    equals "$(likwid-topology -O | grep -E '^(CPU dies:|63),' | cut -d , -f 1-5)" "CPU dies:,4,,," 63,1,31,1,1
    equals "$(likwid-pin -c D3:0@C7:0@M5:0 -p)" 48,56,40
}

@test "a bad description is an error, not this machine" {
    echo garbage >garbage.xml && head -n 20 "$IRREGULAR" >cut.xml && touch empty.xml
    sed 's/version="2.0"/version="9.0"/' "$IRREGULAR" >future.xml
    for setting in HWLOC_XMLFILE={missing.xml,garbage.xml,cut.xml,empty.xml,future.xml,.} \
        HWLOC_SYNTHETIC={nonsense,"pack:1000 core:1000 pu:1000"}; do
        run -1 --separate-stderr env "$setting" likwid-topology
        equals "$output" ""
        contains "$stderr" "likwid-topology: ${setting%%=*}="
    done
}

@test "on eight real machines, domains agree with hwloc-calc and every view works" {
    needs_reference topologies
    sorted() { tr , '\n' | sort -n | paste -sd ,; }
    for file in "$REFERENCE"/*.xml; do
        export HWLOC_XMLFILE=$file
        allowed=$(hwloc-calc -i "$file" --po -I pu all | sorted)
        for expression in N E:N {S,D,C}:{scatter,cbalanced}; do
            equals "$(likwid-pin -c "$expression" -p | sorted)" "$allowed"
        done
        equals "$(likwid-pin -c S0 -p)" "$(hwloc-calc -i "$file" --po -I pu pack:0)"
        balanced=$(likwid-pin -c M:balanced -p)
        equals "$(tr , '\n' <<<"$balanced" | sort | uniq -d)" ""
        likwid-topology -c -C -g -G >/dev/null
        likwid-topology -o t.svg
        xmllint --noout t.svg
    done
}
