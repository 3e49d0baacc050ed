# shellcheck shell=bash
# What the tests of likwid-analyze share.
load ../support/common

PROGRAMS=$SOURCE_DIR/tests/analyze/programs

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    PATH=$BATS_FILE_TMPDIR:$PATH
}

# build OUTPUT SOURCE [FLAG...]: as a user's program. Routines with equal code stay apart.
build() {
    "${COMPILER:-gcc}" -O2 -g -fno-ipa-icf -fno-ipa-cp -fno-ipa-sra -D_GNU_SOURCE -o "$BATS_FILE_TMPDIR/$1" "$PROGRAMS/$2" "${@:3}"
}

needs_two_cpus() { [ "$(nproc)" -ge 2 ] || skip "it needs two CPUs"; }

# analyze ARGUMENT...: leaves the verdict in verdict.json, and on the terminal in verdict.out.
analyze() {
    likwid-analyze -o verdict.json "$@" >/dev/null 2>verdict.out
    cat verdict.out
}

verdict() { jq -r "$1" "${2:-verdict.json}"; }

# same FOUND EXPECTED
same() { [ "$1" = "$2" ] || { echo "'$1' is not '$2'" >&2 && return 1; }; }

# Other programs on the machine may take a CPU, and the verdict then rightly says so.
OWN_FINDINGS='.findings | map(select(.kind != "shared-cpu"))'
# shellcheck disable=SC2120
kinds() { verdict "$OWN_FINDINGS | map(.kind) | join(\" \")" "$@"; }
first() { verdict "$OWN_FINDINGS | .[0].$1" "${@:2}"; }

# finds KIND [ROUTINE FILE MARK]: that is the only finding, on the line that has the comment MARK.
finds() {
    same "$(kinds)" "$1"
    [ $# -gt 1 ] || return 0
    same "$(first routine) $(first file)" "$2 $PROGRAMS/$3"
    [ $# -gt 3 ] || return 0
    same "$(first line)" "$(grep -n "/\* $4 \*/" "$PROGRAMS/$3" | cut -d: -f1)"
}

# loses LOW HIGH: what the first finding costs, if the machine had no other work.
loses() {
    between "$(jq -n "$(first lost) / (1 - ($(verdict '.findings | map(select(.kind == "shared-cpu"))[0].lost // 0')))")" "$1" "$2"
}

is_healthy() {
    same "$(kinds)" ""
    between "$(verdict .seconds)" 0.25 100
}
