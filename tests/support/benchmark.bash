# shellcheck shell=bash
# Sourced by each tests/*/benchmark script, which ./dev bench starts in an empty directory
# with the installed copy first in PATH. The peers are in /usr/bin.
set -euo pipefail
: "${INSTALLED:?run the benchmarks with ./dev bench}" "${SOURCE_DIR:?}"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

# calculate EXPRESSION: its value in awk's arithmetic.
calculate() { awk "BEGIN { printf \"%.6g\", $1 }"; }

# figure LABEL VALUE UNIT [RELATION TARGET]: one line of the report. RELATION is <= or >=.
figure() {
    local verdict=
    if [ $# -gt 3 ]; then
        verdict="target $4 $5: met"
        [ "$(calculate "($2 $4 $5)")" = 1 ] || verdict="target $4 $5: MISSED"
    fi
    printf '  %-62s %10.4g %-8s %s\n' "$1" "$2" "$3" "$verdict"
}

# median_ms RUNS COMMAND: the median wall time of a command line, which no shell runs.
median_ms() {
    hyperfine --shell=none --warmup 3 --runs "$1" --export-json times.json "$2" >/dev/null 2>&1
    jq '.results[0].median * 1000' times.json
}

# time_and_memory COMMAND...: prints its seconds and peak megabytes; its output is dropped.
time_and_memory() {
    /usr/bin/time -f '%e %M' -o usage.txt "$@" >/dev/null
    awk '{ print $1, $2 / 1000 }' usage.txt
}

# least_pair: the least first and the least second number of the lines on stdin.
least_pair() { awk 'NR == 1 || $1 < a { a = $1 } NR == 1 || $2 < b { b = $2 } END { print a, b }'; }

# talp_library NAME: its path if the command dlb is in PATH, and else nothing. Debian lacks TALP.
talp_library() {
    local command
    command=$(command -v dlb) && [ -e "${command%/*}/../lib/$1" ] || return 0
    realpath "${command%/*}/../lib/$1"
}
