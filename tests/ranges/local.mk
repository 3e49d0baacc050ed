COMMAND_TESTS += tests/ranges/ranges.bats
EXTRA_DIST += tests/ranges/programs
