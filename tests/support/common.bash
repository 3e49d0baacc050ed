# shellcheck shell=bash
# Loaded by every bats file. Puts the installed copy first in PATH, ahead of any LIKWID.
#   INSTALLED    the prefix of that copy
#   SOURCE_DIR   the source tree
#   TEST_CFLAGS  the sanitizer flags that it was built with, which test programs need too
#
# Tags: "# bats test_tags=nosan" keeps a test out of the run under ASan and UBSan;
# "# bats test_tags=tsan" adds it to the run under TSan.
bats_require_minimum_version 1.5.0

: "${INSTALLED:?run the tests with make check or ./dev test}" "${SOURCE_DIR:?}"
export PATH=$INSTALLED/bin:$PATH
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
unset "${!OMP_@}" "${!LIKWID_@}" "${!TAU_@}" "${!HWLOC_@}" "${!SLURM_@}"

# compile OUTPUT SOURCE [FLAG...]: builds a test program against the installed copy.
# The compiler follows the suffix of SOURCE unless COMPILER names one.
compile() {
    local compiler=cc flags
    case $2 in
    *.cpp) compiler=c++ ;;
    *.[fF]90) compiler=gfortran ;;
    esac
    read -ra flags <<<"${TEST_CFLAGS:-}"
    "${COMPILER:-$compiler}" -O2 -g -D_GNU_SOURCE -pthread "${flags[@]}" -I"$INSTALLED/include" \
        -L"$INSTALLED/lib" -Wl,-rpath,"$INSTALLED/lib" -o "$@"
}

# equal ACTUAL EXPECTED
equal() {
    [ "$1" = "$2" ] || { printf 'expected "%s", got "%s"\n' "$2" "$1" >&2 && return 1; }
}

# needs_reference PATH: sets REFERENCE to that file of the reference material, which is not
# part of the project, or skips the test.
needs_reference() {
    REFERENCE=${REFERENCE_DIR:-$SOURCE_DIR/../shared}/$1
    [ -e "$REFERENCE" ] || skip "the reference material ($1) is not beside the source tree"
}

# needs_hwloc VERSION WHAT: skips the test if the build has an older hwloc, which lacks that.
needs_hwloc() {
    local built
    built=$(sed -n 's/^HWLOC_RELEASE = //p' "$BUILD_DIR/Makefile")
    printf '%s\n' "$1" "${built:?}" | sort -CV || skip "hwloc $built does not know $2"
}

# as_ordinary_user COMMAND...: runs it without privileges. For root, that means as "nobody",
# with a copy of the installed tree and the current directory opened up to that user.
as_ordinary_user() {
    if [ "$(id -u)" -ne 0 ]; then
        "$@"
        return
    fi
    local copy=$BATS_FILE_TMPDIR/public
    [ -d "$copy" ] || cp -a "$INSTALLED" "$copy"
    find "$BATS_RUN_TMPDIR" -maxdepth 2 -type d -exec chmod a+rx {} +
    [[ $PWD != "$BATS_RUN_TMPDIR"/* ]] || chmod a+rwx .
    PATH=$copy/bin:$PATH LD_LIBRARY_PATH=$copy/lib HOME=/nonexistent \
        setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
}

# csv_value LABEL FIELD: that field of the first CSV record on stdin that starts with LABEL.
csv_value() {
    awk -F, -v label="$1" -v field="$2" '$1 == label && !found++ { print $field }'
}

# are_numbers VALUE...: awk would take anything else for 0, or compare it as text.
are_numbers() {
    local value
    for value; do
        [[ $value =~ ^-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$ ]] ||
            { echo "'$value' is not a number" >&2 && return 1; }
    done
}

# between VALUE LOW HIGH: fails unless VALUE is a number in that range.
between() {
    are_numbers "$1" "$2" "$3" || return
    awk -v value="$1" -v low="$2" -v high="$3" 'BEGIN { exit !(value >= low && value <= high) }' ||
        { echo "'$1' is not between $2 and $3" >&2 && return 1; }
}

# near VALUE EXPECTED PERCENT
near() {
    local low high
    are_numbers "$2" "$3" || return
    read -r low high < <(awk -v expected="$2" -v percent="$3" 'BEGIN {
        printf "%.17g %.17g\n", expected * (1 - percent / 100), expected * (1 + percent / 100) }')
    between "$1" "$low" "$high"
}

# contains TEXT PART, lacks TEXT PART. An empty PART fails both.
contains() {
    [[ -n $2 && $1 == *"$2"* ]] || { printf 'expected "%s" in:\n%s\n' "$2" "$1" >&2 && return 1; }
}

lacks() {
    [[ $1 != *"$2"* ]] || { printf 'did not expect "%s" in:\n%s\n' "$2" "$1" >&2 && return 1; }
}

# omits PART COMMAND...: the command succeeds and prints something, but not that.
omits() {
    local text
    text=$("${@:2}") || return
    [ -n "$text" ] || { echo "'${*:2}' printed nothing" >&2 && return 1; }
    lacks "$text" "$1"
}

# exits_with STATUS COMMAND...: runs it in this shell, as "wait" needs and "run" does not.
exits_with() {
    local actual=0
    "${@:2}" || actual=$?
    [ "$actual" = "$1" ] || { echo "'${*:2}' ended with $actual, not $1" >&2 && return 1; }
}
