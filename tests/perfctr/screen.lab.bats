#!/usr/bin/env bats
# likwid-perfscope, live: in tmux, and in a window under Xvfb.
# shellcheck disable=SC2016 # scripts for another shell
load ../support/common
load perfctr

unset DISPLAY

terminal() { tmux -S "$BATS_TEST_TMPDIR/tmux" -f /dev/null "$@"; }

screen_has() { terminal capture-pane -p | grep -qF -- "$1"; }

teardown() {
    [ ! -S "$BATS_TEST_TMPDIR/tmux" ] || terminal kill-server
    [ -z "${server:-}" ] || kill "$server"
}

@test "in a terminal the plot is live, the command's output stays in the history, and Ctrl-C ends it" {
    terminal new-session -d -x 100 -y 30 bash --norc
    terminal send-keys "likwid-perfscope -C N:0 -g OS -t 1s sh -c 'seq 1001 1010; cat'" Enter
    wait_until screen_has "Time [s]"
    wait_until screen_has 1009
    terminal send-keys one Enter two Enter three Enter
    wait_until screen_has three
    terminal capture-pane -p -S - | grep -x 1001
    terminal send-keys C-c
    terminal send-keys 'echo status $?' Enter
    wait_until screen_has "status 130"
    [ "$(terminal display-message -p '#{scroll_region_lower}')" -eq 29 ]
}

has_windows() { [ "$(xwininfo -root -tree | grep -c likwid-perfscope)" -eq "$1" ]; }

@test "with a display each group has a window, which stays until an interruption" {
    Xvfb -displayfd 4 -nolisten tcp -noreset 4>display 3>&- &
    server=$!
    wait_until test -s display
    DISPLAY=:$(<display)
    export DISPLAY
    likwid-perfscope -C N:0 -g OS -g PAGE_FAULTS -t 50ms sleep 1 >out 2>errors 3>&- &
    wait_until grep -q Ctrl-C errors
    wait_until has_windows 2
    kill $!
    wait $!
    wait_until has_windows 0
    [ ! -s out ]
    lacks "$(<errors)" gnuplot
}
