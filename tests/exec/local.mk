UNIT_TESTS += tests/exec/unit
tests_exec_unit_SOURCES = tests/exec/test_map.c tests/exec/test_merge.c
tests_exec_unit_LDADD = $(TRACE_MERGE_LIBS) $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/exec/command.bats tests/exec/heap.bats tests/exec/runtimes.bats \
	tests/exec/mpi.bats tests/exec/traces.bats
LAB_TESTS += tests/exec/hosts.lab.bats
EXTRA_DIST += tests/exec/benchmark tests/exec/exec.bash tests/exec/programs tests/exec/summarise.py
COMMAND_TESTS += tests/exec/trace_runs.bats
EXTRA_DIST += tests/exec/format-1
