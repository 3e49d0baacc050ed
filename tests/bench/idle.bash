# shellcheck shell=bash
# likwid-bench notices other work, so its tests must decide whether there is any.

# pretend_idle: for the rest of the test, likwid-bench sees none.
pretend_idle() {
    local folder=$BATS_TEST_TMPDIR/idle
    mkdir "$folder"
    cc -D_GNU_SOURCE -shared -fPIC -o "$folder/idle.so" "$SOURCE_DIR/tests/bench/idle-machine.c" -ldl
    printf '#!/bin/bash\nLD_PRELOAD=%q exec %q "$@"\n' "$folder/idle.so" \
        "$INSTALLED/bin/likwid-bench" >"$folder/likwid-bench"
    chmod +x "$folder/likwid-bench"
    PATH=$folder:$PATH
}

# start_rival CPU: keeps that CPU busy until stop_rival, which belongs in teardown.
start_rival() {
    timeout 300 taskset -c "$1" sh -c ': >rival-runs; while :; do :; done' 3>&- &
    RIVAL=$!
    until [ -e rival-runs ]; do
        kill -0 "$RIVAL"
        sleep 0.01
    done
}

stop_rival() {
    [ -z "${RIVAL:-}" ] || { kill "$RIVAL" && exits_with 143 wait "$RIVAL"; }
}
