UNIT_TESTS += tests/analyze/unit
tests_analyze_unit_SOURCES = tests/analyze/test_rules.c
tests_analyze_unit_LDADD = $(FINDINGS_LIBS) $(RESULT_LIBS) $(TOPOLOGY_LIBS) $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/analyze/causes.bats tests/analyze/command.bats
LAB_TESTS += tests/analyze/machines.lab.bats
EXTRA_DIST += tests/analyze/analyze.bash tests/analyze/benchmark tests/analyze/programs

# Its programs need the CPUs to themselves, so it runs after all other tests.
tests/analyze/causes.log: $(filter-out tests/analyze/causes.log,$(TEST_LOGS))
