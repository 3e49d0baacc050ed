#!/usr/bin/env bats
# likwid-pin and likwid-memsweeper as commands: arguments, output, refusals and exit status.
# shellcheck disable=SC2154,SC2016 # run sets $stderr; dollars are meant for the command
load ../support/common
load programs

MACHINE="pack:2 [numa] l3:1 core:4 pu:2"

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# refused STATUS TEXT ARGUMENT...: one line on stderr says why, and nothing has run.
refused() {
    run "-$1" --separate-stderr likwid-pin "${@:3}"
    equals "$output${#stderr_lines[@]}" 1
    contains "$stderr" "$2"
}

@test "arguments, stdin, stdout and the exit status pass through" {
    equals "$(likwid-pin -q printf '[%s]' 'a b' '' '$HOME' '*' "it's" --help -c -- x)" \
        "[a b][][\$HOME][*][it's][--help][-c][--][x]"
    equals "$(echo input | likwid-pin -c N:0 -- cat 2>/dev/null)" input
    run -43 likwid-pin -c N sh -c 'exit 43'
    run -143 likwid-pin -c N sh -c 'kill $$'
}

@test "a script without #! runs, as in a shell" {
    echo 'echo ran "$1"' >script && chmod +x script
    equals "$(likwid-pin -q ./script 'a b')" "ran a b"
}

@test "a command that cannot run gets one line and a shell's status" {
    touch plain && printf '#!/missing/sh\n' >orphan && chmod +x orphan
    refused 127 "'no-such-command': command not found" -c N:0 no-such-command
    refused 127 "put ./ before it" -c N:0 orphan
    refused 127 "the interpreter of './orphan'" -q -c N:0 ./orphan
    refused 126 "Permission denied" -c N:0 ./plain
    refused 126 "Is a directory" -c N:0 /
    refused 1 "no command" -c N:0
}

@test "bad options are refused before anything starts" {
    refused 1 "no domain 'S99'" -c N:0@S99:0 echo ran
    refused 1 "skip mask '0xg'" -s 0xg echo ran
    refused 1 "-i and -m" -i -m echo ran
    refused 1 "unknown option -c0" -c0 echo ran
    HWLOC_SYNTHETIC=$MACHINE refused 1 "CPU 99 does not exist; usable CPUs: 0-15" -c 0,99 echo ran
    HWLOC_SYNTHETIC=$MACHINE refused 1 "only described" -c 0 echo ran
    HWLOC_XMLFILE=missing.xml refused 1 "HWLOC_XMLFILE=missing.xml" -p
}

@test "the command gets LIKWID's variables, and none of hwloc's" {
    use_two_cpus
    run -0 likwid-pin -q -C N:1,0 -s 3 -t intel -V 1 env
    for variable in "OMP_PLACES={$B},{$A}" OMP_NUM_THREADS=2 CILK_NWORKERS=2 "LIKWID_PIN=$B,$A" \
        "LIKWID_HWTHREADS=$B,$A" LIKWID_SKIP=0x3 LIKWID_SILENT=true; do
        grep -qxF "$variable" <<<"$output"
    done
    lacks "$output" HWLOC_
    omits liblikwidpin likwid-pin -q -c N:0 env
}

@test "-p prints only the list on stdout, or every domain" {
    export HWLOC_SYNTHETIC=$MACHINE
    equals "$(likwid-pin -c S1:0-2 -p -d ' ' 2>&1)" "8 10 12"
    run -0 --separate-stderr likwid-pin -c S0:6-9 -p
    equals "$output" 5,7,0,2
    contains "$stderr" "wraps round"
    equals "$(likwid-pin -p | sed -n 4,7p)" "Domain S0:" $'\t0,1,2,3,4,5,6,7' "" "Domain S1:"
    equals "$(LIKWID_SILENT=1 likwid-pin -c S0:0-8 -p 2>&1)" 0,2,4,6,1,3,5,7,0
}

@test "under taskset plain numbers are positions, unless LIKWID_IGNORE_CPUSET is set" {
    use_two_cpus
    run -0 --separate-stderr taskset -c "$B" likwid-pin -c 0 -p
    equals "$output" "$B"
    contains "$stderr" "plain numbers count the usable ones ($B)"
    equals "$(taskset -c "$B" likwid-pin -c N -p 2>&1)" "$B"
    contains ",$(LIKWID_IGNORE_CPUSET=1 taskset -c "$B" likwid-pin -c N -p)," ",$A,"
}

@test "expressions give what LIKWID gave, but for its bugs inside a cpuset" {
    needs_reference likwid/captures
    for capture in unrestricted cpuset; do
        [ -s "$REFERENCE/$capture/pin.tsv" ]
        while IFS=$'\t' read -r expression expected_status cpus; do
            [[ $capture:$expression != cpuset:@(M*|S:scatter) ]] || continue
            HWLOC_XMLFILE=$REFERENCE/$capture/lstopo.xml run "-$expected_status" --separate-stderr \
                likwid-pin -c "$expression" -d ' ' -p
            equals "$output" "$cpus"
        done < <(tail -n +2 "$REFERENCE/$capture/pin.tsv")
    done
    HWLOC_XMLFILE=$REFERENCE/unrestricted/lstopo.xml likwid-pin -p |
        diff - "$REFERENCE/unrestricted/likwid-pin-p.txt"
}

# A machine with little memory, so that the sweep spares the real one.
play_small_machine() {
    local node
    export CORESCOPE_SYSROOT=$PWD
    for node in /sys/devices/system/node/node[0-9]*; do
        mkdir -p ".$node"
        printf 'Node 0 MemFree: %s kB\nNode 0 Active(file): 2048 kB\n' "$1" >".$node/meminfo"
    done
}

@test "likwid-memsweeper and -S report their sweep" {
    play_small_machine 1024
    run -0 likwid-memsweeper -c 0
    contains "$output" "its file cache went from 2 MB to 2 MB"
    run -0 likwid-pin -S -c M0:0 echo ran
    contains "${lines[0]}" "swept M0"
    equals "${lines[-1]}" ran
}

@test "a sweep stays within the limit of any enclosing cgroup" {
    play_small_machine 6000000
    mkdir -p proc/self sys/fs/cgroup/job/step
    echo 0::/job/step >proc/self/cgroup
    echo max >sys/fs/cgroup/job/step/memory.max
    echo 60000000 >sys/fs/cgroup/job/memory.max
    echo 50000000 | tee sys/fs/cgroup/job{,/step}/memory.current
    # Should the limit be overlooked, this one stops the sweep. ASan needs more address space.
    [ -n "${TEST_CFLAGS:-}" ] || ulimit -v 4000000
    run -0 likwid-memsweeper -c 0
    contains "$output" "memory limit cut the sweep short"
}

@test "likwid-memsweeper refuses bad domains and described machines" {
    export HWLOC_SYNTHETIC=$MACHINE
    run -1 likwid-memsweeper -c 0,2
    contains "$output" "no NUMA domain 2; this machine has 0 to 1"
    run -1 likwid-memsweeper -c x
    contains "$output" "'x' is not a number"
    run -1 likwid-memsweeper
    contains "$output" "only described"
}
