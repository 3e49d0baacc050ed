UNIT_TESTS += tests/mpirun/unit
tests_mpirun_unit_SOURCES = tests/mpirun/test_contact.c tests/mpirun/test_hosts.c \
	tests/mpirun/test_map.c tests/mpirun/test_roll.c tests/mpirun/test_tree.c tests/mpirun/test_words.c
tests_mpirun_unit_LDADD = $(MPIRUN_LIBS) $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/mpirun/map.bats tests/mpirun/launch.bats tests/mpirun/mock.bats \
	tests/mpirun/gather.bats tests/mpirun/merge.bats tests/mpirun/recover.bats \
	tests/mpirun/modes.bats
LAB_TESTS += tests/mpirun/hosts.lab.bats tests/mpirun/slurm.lab.bats tests/mpirun/numa.lab.bats \
	tests/mpirun/prolog.lab.bats

EXTRA_PROGRAMS += tests/mpirun/simulate
check_DATA += tests/mpirun/simulate
tests_mpirun_simulate_SOURCES = tests/mpirun/simulate.c
tests_mpirun_simulate_LDADD = $(MPIRUN_LIBS) $(BASE_LIBS)

EXTRA_DIST += tests/mpirun/format-1 \
	tests/mpirun/benchmark tests/mpirun/helpers.bash tests/mpirun/mock-mpiexec \
	tests/mpirun/programs
