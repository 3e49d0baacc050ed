COMMAND_TESTS += tests/findings/cost.bats tests/findings/efficiency.bats
EXTRA_DIST += tests/findings/programs
