COMMAND_TESTS += tests/findings/efficiency.bats
EXTRA_DIST += tests/findings/programs
