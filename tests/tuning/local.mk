COMMAND_TESTS += tests/tuning/features.bats tests/tuning/frequencies.bats
EXTRA_DIST += tests/tuning/tree.bash
