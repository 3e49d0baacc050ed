COMMAND_TESTS += tests/runs/endings.bats tests/runs/folders.bats
EXTRA_DIST += tests/runs/programs tests/runs/runs.bash
