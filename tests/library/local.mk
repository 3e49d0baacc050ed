UNIT_TESTS += tests/library/unit
tests_library_unit_SOURCES = tests/library/test_marker_file.c
tests_library_unit_LDADD = markerapi/library/libplugin.la $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/library/library.bats tests/library/linking.bats \
	tests/library/rounds.bats tests/library/site.bats
EXTRA_DIST += tests/library/binding.py tests/library/expect.h tests/library/counters.c \
	tests/library/energy.c tests/library/groups.c tests/library/machine.c \
	tests/library/placement.c tests/library/again.c tests/library/regions.c tests/library/shares.c \
	tests/library/uneven.c tests/library/wraps.c
