#!/usr/bin/env bats
# The layouts of likwid-perfctr, as other programs read them.
# shellcheck disable=SC2016,SC2154 # scripts for another shell; bats sets $stderr
load ../support/common
load perfctr

RULE=$(printf -- '-%.0s' {1..80})

write_group() {
    cat >odd.txt <<'END'
SHORT Odd names and values
EVENTSET
SW0 PAGE_FAULTS
SW1 EMULATION_FAULTS

METRICS
Faults, "all" <&> SW0
Undefined SW1/SW1
Large 2^62+1
Half 0.5
END
}

@test "stdout is the banner, the command's output, a rule and the tables" {
    run -0 --separate-stderr likwid-perfctr -C N:0 -g EMULATION_FAULTS:SW0 echo hello
    [ "${lines[0]}${lines[4]}${lines[6]}" = "$RULE$RULE$RULE" ]
    [ "$(cut -f1 <<<"$output" | sed -n 2,4p | xargs)" = "CPU name: CPU type: CPU clock:" ]
    [ "${lines[5]} ${lines[7]}" = "hello Group 1: Custom" ]
    [[ ${lines[9]} =~ ^'|'\ +Event\ +'| Counter |'\ +HWThread\ [0-9]+\ +'|'$ ]]
    [[ ${lines[11]} =~ ^'| Runtime (RDTSC) [s] |   TSC   | '[0-9]\.[0-9]{6}e.[0-9]{2}' |'$ ]]
    [ "${lines[12]}" = "|   EMULATION_FAULTS  |   SW0   |            0 |" ]
    lacks "$output" STAT
}

@test "two CPUs or --stats add the STAT tables, and CSV has true row counts and one width" {
    needs_two_cpus
    for options in "-C 0,1" "-C 0 --stats"; do
        # shellcheck disable=SC2086
        likwid-perfctr $options -g OS -o out.csv true
        [ "$(grep ^TABLE out.csv | cut -d, -f2,3 | xargs)" = \
            "Group 1 Raw,OS Group 1 Raw STAT,OS Group 1 Metric,OS Group 1 Metric STAT,OS" ]
        awk -F, 'NF != 6 { exit 1 } $1 == "STRUCT" { left = $3; next }
            $1 == "TABLE" { if (left) exit 1; left = $4 + 1; next } { left-- }
            END { if (left) exit 1 }' out.csv
    done
}

@test "kerncraft's parser finds the clock, the runtime and whole counts" {
    likwid-perfctr -f -O -g OS -C S0:0 true | python3 -c '
import re, sys
rows = [line.rstrip("\n").split(",") for line in sys.stdin]
info = {r[0]: r[1] for r in rows if len(r) == 3 and r[0].endswith(":") and not r[2]}
assert re.fullmatch(r"\d+\.\d\d GHz|-", info["CPU clock:"]), info
assert float(next(r for r in rows if r[0] == "Runtime (RDTSC) [s]")[1]) > 0
events = {r[0]: int(r[2]) for r in rows
          if re.fullmatch("[A-Z0-9_]+", r[0]) and re.fullmatch("[A-Z0-9]+", r[1])}
assert events["TASK_CLOCK"] > 0 and events["PAGE_FAULTS"] > 0, events'
}

@test "strict parsers accept CSV, JSON and XML with odd names, every digit and undefined values" {
    write_group
    for suffix in csv json xml; do
        LC_ALL=de_DE.UTF-8 likwid-perfctr -C N:0 --stats -g ./odd.txt -o "out.$suffix" true >stdout
        [ ! -s stdout ]
    done
    python3 -c '
import csv, json, xml.etree.ElementTree as xml
name = "Faults, \"all\" <&>"
rows = {r[0]: r[1:] for r in csv.reader(open("out.csv"), strict=True)}
assert int(rows[name][0]) > 0 and rows["Large"][0] == str(2**62 + 1), rows
assert rows["Half"][0] == "0.5000" and rows["Undefined STAT"][:4] == ["-"] * 4, rows
document = json.load(open("out.json"), parse_constant=lambda text: 1 / 0)
assert set(document["Info"]) >= {"CPU name:", "CPU type:", "CPU clock:", "CPU list"}
group = document["odd"]["odd"]
assert group["Raw"]["SW0"]["Event"] == "PAGE_FAULTS"
assert group["Raw"]["SW0"]["Values"] == group["Metric"][name]["Values"]
assert group["Raw STAT"]["SW1"]["Sum"] == 0 and group["Metric STAT"]["Half STAT"]["Avg"] == 0.5
assert group["Metric"]["Undefined"]["Values"] == [None]
assert group["Metric"]["Large"]["Values"] == [2**62 + 1]
root = xml.parse("out.xml").getroot()
assert root.tag == "perfctr" and root.find("group1/rawvalues/event/counter").text == "SW0"
assert root.find("group1/metrics/metric/name").text == name'
}

@test "-o picks the format by suffix, and fills in placeholders" {
    PMI_RANK=7 SLURM_JOB_ID=42 likwid-perfctr -g OS -g PAGE_FAULTS -o '%h_%r_%j_%p.txt' \
        sh -c 'echo $PPID' >pid
    [ "$(grep -cE '^(CPU name:|Group [12]: )' "$(uname -n | cut -d. -f1)_7_42_$(<pid).txt")" -eq 4 ]
    likwid-perfctr -g OS -O -o csv.txt true
    likwid-perfctr -g OS -o bare true
    run -0 likwid-perfctr -g OS -o other.dat true
    contains "$output" "will hold CSV"
    [ "$(head -qn 1 csv.txt bare other.dat | grep -c ^STRUCT,Info,3)" -eq 3 ]
}

@test "a filter that is named after the suffix turns the CSV into the file" {
    mkdir -p copy/share
    cp -a "$INSTALLED"/bin copy
    cp -a "$INSTALLED"/share/likwid copy/share
    mkdir -p copy/share/likwid/filter
    printf '#!/bin/sh\n{ echo "$2"; head -n 1 "$1"; } >"${1%%.tmp}"\n' >copy/share/likwid/filter/head
    printf '#!/bin/sh\nexit 1\n' >copy/share/likwid/filter/broken
    chmod +x copy/share/likwid/filter/*
    run -0 copy/bin/likwid-perfctr -C N:0 -g PAGE_FAULTS -o 'a b.head' true
    [ -z "$output" ]
    [ "$(xargs <'a b.head')" = "perfctr STRUCT,Info,3" ]
    [ ! -e 'a b.head.tmp' ]
    run -1 copy/bin/likwid-perfctr -g PAGE_FAULTS -o out.broken true
    contains "$output" "PAGE_FAULTS,"
}

@test "results that cannot be written go to stderr" {
    mkdir gone
    for command in "-o gone/out.csv rmdir gone" "-o /dev/full true"; do
        # shellcheck disable=SC2086
        run -1 --separate-stderr likwid-perfctr -g OS $command
        contains "$stderr" "Page faults,"
        contains "$stderr" "cannot write"
    done
    run -1 --separate-stderr sh -c 'likwid-perfctr -g OS true >/dev/full'
    contains "$stderr" "Page faults"
}

@test "--save keeps a run file beside the tables" {
    run -0 likwid-perfctr -C N:0 -g PAGE_FAULTS -O --save out.run true
    jq -e . out.run >/dev/null
    [ "$(jq '.places[]?.rows[0][5][1]' out.run)" -eq "$(field PAGE_FAULTS 3)" ]
}

@test "-i has LIKWID's rows" {
    run -0 likwid-perfctr -i
    for label in name type clock family model vendor part short stepping features arch; do
        contains "$output" $'\n'"CPU $label:"$'\t'
    done
    contains "$output" $'CPU arch:\t'"$(uname -m)"
    contains "$output" "PERFMON version:"
}

@test "-a suits the scripts that cut it up" {
    likwid-perfctr -a >groups
    tail -n +3 groups | cut -b 1-15 | tr -d ' \t' | grep -qx OS
    [ "$(grep -cE '^\s*[A-Z_0-9]{2,}\s' groups)" -eq $(($(wc -l <groups) - 2)) ]
    refused "needs a group" likwid-perfctr -H
}
