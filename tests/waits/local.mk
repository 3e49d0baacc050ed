UNIT_TESTS += tests/waits/unit
tests_waits_unit_SOURCES = tests/waits/test_waits.c
tests_waits_unit_LDADD = $(RESULT_LIBS) $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/waits/jobs.bats tests/waits/waits.bats
LAB_TESTS += tests/waits/hosts.lab.bats
EXTRA_DIST += tests/waits/benchmark tests/waits/programs tests/waits/waits.bash
