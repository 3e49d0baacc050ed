#!/usr/bin/env bats
# Every group of Zen 4, whole and under -m. Its memory controllers need Linux 6.12.
load emulated

setup_file() { LAB_KERNEL=6.12 run_all_groups zen4 zen4; }

@test "as root, with the watchdog on" { all_right zen4 root 1; }
@test "as root, with the watchdog off" { all_right zen4 root 0; }
@test "as a user, with the watchdog on" { all_right zen4 user 1; }
@test "as a user, with the watchdog off" { all_right zen4 user 0; }
@test "without the watchdog, only groups with six events of their own lose side figures" {
    equal "$(gave_way user 0)" "L2CACHE NUMA TMA TMA_L2"
}
