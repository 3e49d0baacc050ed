# shellcheck shell=bash
# For the tests in the x86 guest. tests/lab/README.md has the true values.
load ../support/common
load ../support/lab
load perfctr
load ../markerapi/markers

build_phases() {
    local source=$BATS_TEST_DIRNAME/programs/phases.c
    cd "$BATS_FILE_TMPDIR" || return
    compile phases "$source" -fopenmp -DLIKWID_PERFMON -llikwid
    compile unmarked "$source" -static
}

# result NAME: sets $output and $stderr as that run left them. It must have succeeded.
result() {
    cd "$BATS_FILE_TMPDIR" || return
    output=$(<"$1.out") stderr=$(<"$1.err")
    printf '%s\n' "$output" "$stderr"
    [ "$(<"$1.status")" = 0 ]
}

# metric TAG NAME [GROUP [COLUMN]]: from a region's metrics in $output.
metric() {
    sed -n "/^TABLE,Region $1,Group ${3:-1} Metric,/,\$p" <<<"$output" |
        csv_value "$2" $((${4:-1} + 1))
}

# each_near EXPECTED PERCENT COUNT: that many numbers are on stdin, and all are near.
each_near() {
    local values value
    mapfile -t values
    [ ${#values[@]} = "$3" ]
    for value in "${values[@]}"; do near "$value" "$1" "$2"; done
}
