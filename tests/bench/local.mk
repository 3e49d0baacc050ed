UNIT_TESTS += tests/bench/unit
tests_bench_unit_SOURCES = tests/bench/test_expectation.c tests/bench/test_kernel.c \
	tests/bench/test_levels.c tests/bench/test_ptt.c tests/bench/test_sweep.c \
	tests/bench/test_workgroup.c
tests_bench_unit_LDADD = $(BENCH_LIBS) $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/bench/kernels.bats tests/bench/run.bats tests/bench/modes.bats \
	tests/bench/sweep.bats tests/bench/user.bats
LAB_TESTS += tests/bench/arm.lab.bats tests/bench/numa.lab.bats
EXTRA_DIST += tests/bench/arm tests/bench/benchmark \
	tests/bench/count_instructions.py tests/bench/kernels.bash \
	tests/bench/idle.bash tests/bench/idle-machine.c tests/bench/verify-kernels.c
