UNIT_TESTS += tests/sampling/unit
tests_sampling_unit_SOURCES = tests/sampling/test_rules.c \
	tests/sampling/test_samples.c
tests_sampling_unit_LDADD = $(PROBES_LIBS) $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/sampling/accounts.bats tests/sampling/closed.bats
UNIT_TESTS += tests/sampling/estimates
tests_sampling_estimates_SOURCES = tests/sampling/test_estimates.c
tests_sampling_estimates_LDADD = $(FINDINGS_LIBS) $(RESULT_LIBS) $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/sampling/events.bats
LAB_TESTS += tests/sampling/events.lab.bats
COMMAND_TESTS += tests/sampling/lives.bats
COMMAND_TESTS += tests/sampling/pin.bats tests/sampling/python.bats tests/sampling/sampling.bats
LAB_TESTS += tests/sampling/guests.lab.bats tests/sampling/real.lab.bats
EXTRA_DIST += tests/sampling/format-1
EXTRA_DIST += tests/sampling/benchmark tests/sampling/sampling.bash tests/sampling/programs
