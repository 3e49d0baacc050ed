#!/usr/bin/env bats
# TAU's merged XML, its snapshots and ParaProf's packs read as the profile files do.
load ../profile/profile

setup_file() {
    build tau_cc.sh app calls.c -ldl
}

pack() { python3 -B "$SOURCE_DIR/tests/report/pack.py" "$@"; }

# tables INPUT: all that pprof shows but the input's name. A .ppk has no blanks after names.
tables() { pprof -a "$1" 2>/dev/null | sed '/^Reading/d; s/ *$//' | grep -a .; }

# tidy INPUT: the export, which has each thread's values and host.
tidy() { likwid-report "$1" -o tidy.csv 2>/dev/null && sort tidy.csv; }

# same VIEW INPUT OTHER
same() {
    "$1" "$2" >expected
    "$1" "$3" >actual
    diff -a expected actual
}

# document ROWS: a thread with the timers 0 and 1.
document() {
    cat <<END
<profile_xml><thread id="t" node="0" context="0" thread="0"/>
<definitions thread="t"><metric id="0"><name>TIME</name></metric>
<event id="0"><name>main</name></event><event id="1"><name>work</name></event></definitions>
<profile thread="t"><interval_data metrics="0">
$1
</interval_data></profile></profile_xml>
END
}

@test "what ParaProf has packed reads as the folder that it came from" {
    needs_reference tau/profiles
    local set
    for set in mpi multi-metric; do
        for archive in "$set.ppk" "$set" "$set/tauprofile.xml"; do
            same tables "$REFERENCE/$set" "$REFERENCE/packed/$archive"
            same tidy "$REFERENCE/$set" "$REFERENCE/packed/$archive"
        done
    done
}

@test "every form of a made-up run gives the numbers of its profile files" {
    for seed in 1 2 3; do
        pack "$seed" 5 "$seed"
        gzip <"$seed/tauprofile.xml" >"$seed/zipped"
        for form in tauprofile.xml zipped snapshots 1.ppk 2.ppk; do
            same tables "$seed/files" "$seed/$form"
            # Version 1 has no metadata, and so no hosts.
            [ "$form" = 1.ppk ] || same tidy "$seed/files" "$seed/$form"
        done
    done
    contains "$(tables 3/2.ppk)" "größe 𝜋"
    same tables 3/files 3/snapshots/snapshot
}

@test "an archive serves the page, the findings, comparisons and the gate, without its secrets" {
    pack 3 4 .
    findings() { likwid-report --findings "$1" 2>&1; }
    for form in tauprofile.xml 2.ppk; do
        same findings files "$form"
        likwid-report --compare files "$form" --fail-above 0.1%
        DISPLAY='' WAYLAND_DISPLAY='' paraprof "$form"
        grep -qF -- './solve --password=***' paraprof.html
        omits hunter2 cat paraprof.html
    done
    document '0 1 0 1000000 1000000' >fast.xml
    document '0 1 0 2000000 2000000' >slow.xml
    run -1 likwid-report --compare fast.xml slow.xml --fail-above 10%
    contains "$output" main
}

@test "our merged file and snapshots have the numbers of our profile files" {
    export TAU_METRICS=LOGICAL_CLOCK TAU_CALLPATH=1 TAU_THROTTLE=0
    for format in profile merged snapshot; do
        PROFILEDIR=$format TAU_PROFILE_FORMAT=$format app forks
    done
    same tables profile merged
    same tables profile snapshot
    PROFILEDIR=merged run -0 pprof
    equal "${lines[0]}" "Reading Profile files in merged/tauprofile.xml"
    # The run before the latest stays readable.
    PROFILEDIR=merged TAU_PROFILE_FORMAT=merged app basic
    same tables profile merged/.corescope/tau/previous
}

@test "a merged file in the form of release 0.1 opens" {
    run -0 pprof -s "$SOURCE_DIR/tests/fuzz/inputs/archive/valid-release-0.1"
    contains "$output" " 40.0            4            4           5           0        800 step"
    contains "$output" " 30.0            3            3           -           -          - [SAMPLE] spin"
}

@test "a merged file keeps the rows that only one metric has" {
    printf '#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC / 10); }' >spin.c
    cc -o spin spin.c
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 TAU_METRICS=TIME,LOGICAL_CLOCK \
        TAU_PROFILE_FORMAT=merged tau_exec -ebs_period=1000 ./spin
    run -0 pprof
    contains "${output%%(LOGICAL_CLOCK)*}" "[SAMPLE]"
    # Samples do not move that clock: the root has its own start, and main's start and stop.
    contains "${output##*(LOGICAL_CLOCK)}" "2           3           1           1          3 .TAU app"
    lacks "${output##*(LOGICAL_CLOCK)}" "[SAMPLE]"
}

@test "a killed process's record joins the merged file of those that ended" {
    cat >orphan.c <<'END'
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
static void in_child(void) {}
int main(void)
{
    if (fork() == 0)
        in_child(), raise(SIGKILL);
    return wait(0) < 0;
}
END
    PROGRAMS=$PWD build tau_cc.sh orphan orphan.c -O0
    TAU_PROFILE_FORMAT=merged orphan
    run -0 pprof
    contains "$output" "Reading Profile files in tauprofile.xml"
    equal "$(grep -c ^NODE <<<"$output")" 2
    contains "$output" in_child
    contains "$(tidy .)" in_child
}

@test "of profile files and a merged file the newer are read, with a note" {
    pack 3 1 .
    document '1 1 0 5 5' >files/tauprofile.xml
    touch -d yesterday files/profile.*
    run -0 pprof files
    contains "$output" "the profile files are left out, as files/tauprofile.xml is newer"
    lacks "$output" ".TAU application"
    touch -d '2 days ago' files/tauprofile.xml
    run -0 pprof files
    contains "$output" "files/tauprofile.xml is left out"
    contains "$output" ".TAU application"
}

@test "XML reads the same after editors and XML tools" {
    pack 3 2 .
    { printf '\xef\xbb\xbf<?xml version="1.0"?>\n<all>' && sed 's/$/\r\n/' tauprofile.xml &&
        echo '</all>'; } >edited
    same tables files edited
}

@test "damage is named by its place, and fails" {
    refused() {
        run -1 pprof "$1"
        contains "$output" "$2"
        run -1 likwid-report "$1"
        contains "$output" "$2"
    }
    document '0 1 0 1,5 2' >a.xml
    refused a.xml "a.xml:5: '1,5' is not a number"
    document '2 1 0 1 2' >a.xml
    refused a.xml "a.xml:5: event 2 is not defined"
    document '0 1 0 1' >a.xml
    refused a.xml "a.xml:6: the last row has 4 of 5 numbers"
    document '0 1 0 1 1' | head -n 5 >a.xml
    refused a.xml "a.xml:6: the file is cut short"
    echo '<html></html>' >a.xml
    refused a.xml "a.xml holds no profile"
    pack 3 2 .
    head -c -4 2.ppk >a.ppk
    refused a.ppk "a.ppk: the compressed data is cut short"
    zcat <2.ppk | head -c 100 >a.ppk
    refused a.ppk "a.ppk: byte 100: the file is cut short"
    printf '\0P\0P\0K\0\0\0\3\0\0\0\3' >a.ppk
    refused a.ppk "it has version 3; 1 and 2 are known"
}

@test "the snapshots of a killed program read up to the last one, and fail the gate" {
    pack 3 1 .
    sed '$d' snapshots/snapshot.0.0.0 >killed
    run -0 pprof killed
    contains "$output" "several snapshots of a thread; the last one is shown"
    contains "$output" "cut short"
    same tables snapshots/snapshot.0.0.0 killed
    run -1 likwid-report --compare snapshots/snapshot.0.0.0 killed --fail-above 10%
    contains "$output" failed
}

@test "gzip bombs, entities and endless markup meet a limit" {
    { echo '<profile_xml>' && head -c 40M /dev/zero; } | gzip >bomb
    run -1 pprof bomb
    contains "$output" "bomb unpacks to more than the limit of 250 times its size"
    echo private >secret.txt
    { echo '<!DOCTYPE a [<!ENTITY a SYSTEM "secret.txt">]>' && document '0 1 0 1 1' |
        sed 's/main/\&a;/'; } >entity.xml
    run -1 pprof entity.xml
    contains "$output" "entity.xml:1: not TAU's XML"
    printf '<a>%.0s' {1..100} >deep.xml
    run -1 pprof deep.xml
    contains "$output" "the limit of 64 nested elements"
    { echo '<!--' && head -c 2M /dev/zero | tr '\0' x; } >long.xml
    run -1 pprof long.xml
    contains "$output" "a tag or comment is over the limit"
}

# bats test_tags=nosan
@test "memory does not hold the ranks, but can if there is no temporary file" {
    awk 'BEGIN {
        print "<profile_xml><definitions thread=\"*\"><metric id=\"0\"><name>TIME</name></metric>"
        for (i = 0; i < 500; i++) {
            print "<event id=\"" i "\"><name>f" i "</name></event>"
            rows = rows i " 1 0 1000 1000\n"
        }
        print "</definitions></profile_xml>"
        for (rank = 1999; rank >= 0; rank--)
            print "<profile_xml><thread id=\"t\" node=\"" rank "\" context=\"0\" thread=\"0\"/>" \
                "<profile thread=\"t\"><interval_data metrics=\"0\">" rows \
                "</interval_data></profile></profile_xml>"
    }' >tauprofile.xml
    TMPDIR=/nonexistent pprof -s >held
    contains "$(cat held)" "2,000        2,000        2000           0       1000 f499"
    python3 -c 'import os; os.open(".", os.O_TMPFILE | os.O_RDWR)' ||
        skip "this file system has no unnamed files"
    # The million rows take 56 MB.
    (ulimit -d 16000 && TMPDIR=. pprof -s) | cmp - held
}

@test "no measured process loads Expat" {
    for library in "$INSTALLED"/lib/lib{TAU,likwid}*.so; do omits expat ldd "$library"; done
    omits libz readelf -d "$INSTALLED/lib/libTAU.so"
}
