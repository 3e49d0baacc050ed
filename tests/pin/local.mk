COMMAND_TESTS += tests/pin/command.bats tests/pin/threads.bats
LAB_TESTS += tests/pin/guest.lab.bats
EXTRA_DIST += tests/pin/benchmark tests/pin/programs tests/pin/programs.bash
