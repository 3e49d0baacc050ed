#!/usr/bin/env bats
# Every group of Skylake-SP, whole and under -m.
load emulated

setup_file() { run_all_groups skx skylakeX; }

@test "as root, with the watchdog on" { all_right skx root 1; }
@test "as root, with the watchdog off" { all_right skx root 0; }
@test "as a user, with the watchdog on" { all_right skx user 1; }
@test "as a user, with the watchdog off" { all_right skx user 0; }
@test "side figures give way only to the watchdog" {
    [ -z "$(gave_way '*' 0)" ]
    contains "$(gave_way user 1)" FLOPS_DP
}
