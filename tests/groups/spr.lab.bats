#!/usr/bin/env bats
# Every group of Sapphire Rapids, whole and under -m.
load emulated

setup_file() { run_all_groups spr SPR; }

@test "as root, with the watchdog on" { all_right spr root 1; }
@test "as root, with the watchdog off" { all_right spr root 0; }
@test "as a user, with the watchdog on" { all_right spr user 1; }
@test "as a user, with the watchdog off" { all_right spr user 0; }
@test "no side figure has to give way" { [ -z "$(gave_way '*' '*')" ]; }
