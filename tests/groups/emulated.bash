# shellcheck shell=bash
# Runs every shipped group of an architecture under the kernel's x86 drivers.
load ../support/common
load ../support/lab

ROUNDS=2000000

# run_all_groups MODEL ARCHITECTURE
run_all_groups() {
    cd "$BATS_FILE_TMPDIR" || return
    compile whole "$LAB/examples/known-work.c" -static
    compile marked "$LAB/examples/known-work.c" -DLIKWID_PERFMON -llikwid
    find "$INSTALLED/share/likwid/perfgroups/$2" -name '*.txt' -exec basename -s .txt {} + >names
    echo $ROUNDS >rounds
    in_x86_guest "$1" <<'GUEST'
as_root() { "$@"; }
for watchdog in 1 0; do
    echo $watchdog >/proc/sys/kernel/nmi_watchdog
    for group in $(cat names); do
        for who in root user; do
            measure="as_$who likwid-perfctr -C 0 -O -g $group"
            # The process's start would fill one of the few turns of the lower top-down levels.
            [ "${group#TMA_L}" != $group ] ||
                keep $group.$who.$watchdog.whole $measure ./whole $(cat rounds)
            keep $group.$who.$watchdog.marked $measure -m ./marked $(cat rounds)
            [ $watchdog = 1 ] || keep $group.$who.explain $measure --explain
        done
    done
done
GUEST
}

# all_right MODEL WHO WATCHDOG
all_right() {
    cd "$BATS_FILE_TMPDIR" || return
    local runs=(*."$2.$3".*.out)
    equal ${#runs[@]} $((2 * $(wc -l <names) - $(grep -c ^TMA_L names)))
    python3 "$BATS_TEST_DIRNAME/emulated.py" "$1" $ROUNDS "${runs[@]}"
}

# gave_way WHO WATCHDOG: the groups whose side figures had no counter, in one line. Takes patterns.
gave_way() {
    find "$BATS_FILE_TMPDIR" -name "*.$1.$2.*.err" -exec grep -q 'give way' {} \; -printf '%f\n' |
        cut -d. -f1 | sort -u | xargs
}
