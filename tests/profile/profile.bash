# shellcheck shell=bash
# What the profiler's tests share. They read the profile files themselves, without pprof.
load ../support/common

PROGRAMS=$SOURCE_DIR/tests/profile/programs
unset PROFILEDIR "${!COUNTER@}"

# build WRAPPER OUTPUT SOURCE [FLAG...]: builds one of the test programs in the file's folder.
# Nothing is inlined, so that each of its functions has a row.
build() {
    local flags
    read -ra flags <<<"${TEST_CFLAGS:-}"
    (cd "$BATS_FILE_TMPDIR" &&
        "$1" -O2 -fno-inline -D_GNU_SOURCE -pthread "${flags[@]}" -o "$2" "$PROGRAMS/$3" "${@:4}")
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    PATH=$BATS_FILE_TMPDIR:$PATH
}

# rows [FILE]: each timer as "name|calls|child calls|exclusive|inclusive|group", without sources.
rows() {
    sed -nE 's/ \[\{[^}]*\} \{[0-9,]*\}\]//g
        s/^"(.*)" (\S+) (\S+) (\S+) (\S+) 0 GROUP="(.*)" $/\1|\2|\3|\4|\5|\6/p' \
        "${1:-profile.0.0.0}"
}

# column NUMBER NAME [FILE], and its forms. They print nothing for a timer without a row.
column() { rows "${3:-}" | NAME=$2 awk -F'|' -v at="$1" '$1 == ENVIRON["NAME"] { print $at }'; }
calls() { column 2 "$@"; }
child_calls() { column 3 "$@"; }
exclusive() { column 4 "$@"; }
inclusive() { column 5 "$@"; }
group() { column 6 "$@"; }

# adds_up [FILE]: the exclusive values of the timers sum to the root's inclusive one, which
# is rounded.
adds_up() {
    between "$(rows "${1:-}" | awk -F'|' '$1 !~ /=>/ { sum += $4 }
        $1 == ".TAU application" { sum -= $5; root = 1 } END { if (root) printf "%.3f", sum }')" -2 1
}

no_records() { equal "$(find . -name '*.live')" ""; }
