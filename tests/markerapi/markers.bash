# shellcheck shell=bash disable=SC2154 # bats sets $output and $stderr
# What the tests of the markers share. Touching N fresh pages is N page faults.
PROGRAMS=$BATS_TEST_DIRNAME/programs
FAULT_EVENT=PAGE_FAULTS:SW0

build_drive() {
    export DRIVE=$BATS_FILE_TMPDIR/drive
    compile "$DRIVE" "$PROGRAMS/drive.c" -llikwid
}

needs_perf_event() {
    [ "$(id -u)" -eq 0 ] || [ "$(</proc/sys/kernel/perf_event_paranoid)" -le 2 ] ||
        skip "perf_event is closed to this user"
}

needs_cpus_0_and_1() {
    (taskset -c 0 true && taskset -c 1 true) || skip "CPUs 0 and 1 are needed"
}

# marked [-STATUS] WORD...: runs drive on one CPU, counting page faults, for CSV in $output.
marked() {
    local expected=0
    [[ ! $1 =~ ^-[0-9]+$ ]] || { expected=${1#-} && shift; }
    run "-$expected" --separate-stderr likwid-perfctr -C N:0 -g $FAULT_EVENT -m -O "$DRIVE" "$@"
}

# cells TAG LABEL [GROUP]: a row of that region's raw table in $output, a cell a line.
cells() {
    awk -F, -v region="Region $1" -v label="$2" -v table="Group ${3:-1} Raw" '
        $1 == "TABLE" { wanted = $2 == region && $3 == table }
        $1 == "Event" { counter = 1 }
        $1 == "Region Info" { counter = 0 }
        wanted && $1 == label { for (i = 2 + counter; i <= NF && $i != ""; i++) print $i }
    ' <<<"$output"
}

total() { cells "$@" | awk '$1 == "-" { print; exit } { sum += $1 } END { print sum }'; }

# about VALUE PAGES: a few more faults come from code and stack that run for the first time.
about() { between "$1" "$2" $(($2 + 90 + $2 / 100)); }

# has_region TAG CALLS PAGES [GROUP]
has_region() {
    between "$(total "$1" "call count" "${4:-1}")" "$2" "$2"
    about "$(total "$1" PAGE_FAULTS "${4:-1}")" "$3"
}

# warnings PART: how many lines of $stderr have it, but for those about short regions.
warnings() { grep -v 'so short' <<<"$stderr" | grep -cF -- "$1" || :; }

build_hardship() {
    export HARDSHIP=$BATS_FILE_TMPDIR/hardship
    compile "$HARDSHIP" "$PROGRAMS/hardship.c" -D_GNU_SOURCE -ldl
}

# eventually COMMAND...: until it succeeds, for up to a minute.
eventually() {
    local tries=1200
    until "$@"; do
        ((tries--)) || return 1
        sleep 0.05
    done
}
