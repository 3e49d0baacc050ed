COMMAND_TESTS += tests/openmp/rows.bats tests/openmp/runtimes.bats
LAB_TESTS += tests/openmp/counters.lab.bats
EXTRA_DIST += tests/openmp/benchmark tests/openmp/openmp.bash tests/openmp/programs
