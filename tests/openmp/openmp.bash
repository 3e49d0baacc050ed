# shellcheck shell=bash
# What the OpenMP tests share.
load ../profile/profile

PROGRAMS=$SOURCE_DIR/tests/openmp/programs
export OMP_WAIT_POLICY=passive OMP_NUM_THREADS=2

# plain COMPILER OUTPUT SOURCE [FLAG...]: builds a program that knows nothing of the profiler.
plain() {
    "$1" -O2 -g -D_GNU_SOURCE -fopenmp -o "$BATS_FILE_TMPDIR/$2" "$PROGRAMS/$3" "${@:4}"
}

llvm_runtime() { realpath "$(ldd "$BATS_FILE_TMPDIR/$1" | awk '/libomp/ { print $3 }')"; }

# told NAME: the value that the program has printed for it.
# shellcheck disable=SC2154 # run sets it
told() { awk -v name="$1" '$1 == name { print $2 }' <<<"$output"; }

# sum COLUMN PATTERN FILE...: over the rows whose names match. 2 is calls, 4 is exclusive time.
sum() {
    local file
    for file in "${@:3}"; do rows "$file"; done |
        awk -F'|' -v at="$1" -v pattern="^OpenMP_$2\$" '$1 ~ pattern && $1 !~ /=>/ { sum += $at }
            END { printf "%.0f", sum }'
}

# about MICROSECONDS EXPECTED: a thread may lose its CPU between the program's clock and ours.
about() {
    are_numbers "$2" || return
    between "$1" "$(($2 - 20000))" "$(($2 + 20000))"
}

# event NAME FIELD [FILE]: 1 is the count, 2 the greatest value, 3 the least, and 4 the mean.
event() {
    grep -F "\"OpenMP $1\"" "${3:-profile.0.0.0}" | awk -F'" ' -v at="$2" '{
        split($2, fields, " "); printf "%.0f", fields[at] }'
}

line_of() { grep -n -m1 -F "$2" "$PROGRAMS/$1" | cut -d: -f1; }
