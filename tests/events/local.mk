UNIT_TESTS += tests/events/unit
tests_events_unit_SOURCES = tests/events/test_machines.c tests/events/test_parsers.c \
	tests/events/resolve.c tests/events/resolve.h
tests_events_unit_LDADD = $(EVENTS_LIBS) $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/events/events.bats tests/events/group_files.bats tests/events/names.bats
LAB_TESTS += tests/events/names.lab.bats
EXTRA_DIST += tests/events/STALLS.txt
