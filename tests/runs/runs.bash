# shellcheck shell=bash disable=SC2034 # build() uses $PROGRAMS
load ../profile/profile

PROGRAMS=$SOURCE_DIR/tests/runs/programs

setup_file() {
    build tau_cc.sh steps steps.c
}

# rank NUMBER SIZE COMMAND...: as one rank of a launcher that gives its jobs no identity.
rank() { PMI_RANK=$1 PMI_SIZE=$2 "${@:3}"; }

# filed NAME [FOLDER]: its calls in all the profile files that another tool would find there.
filed() {
    local file
    find "${2:-.}" -name 'profile.*' | while read -r file; do calls "$1" "$file"; done |
        awk '{ sum += $1 } END { print sum + 0 }'
}

# shown NAME [ARGUMENT...]: its calls in pprof's total.
shown() {
    pprof -d "${@:2}" 2>/dev/null | NAME=$1 awk -F'"' '
        $2 ~ "^" ENVIRON["NAME"] "( |$)" && /^t / && / excl / { take = 1; next }
        take { split($0, field, " "); sum += field[4]; take = 0 } END { print sum + 0 }'
}

# gate OLD NEW: it may only fail because of how NEW ended.
gate() { likwid-report --compare "$1" "$2" --fail-above 1e9%; }
