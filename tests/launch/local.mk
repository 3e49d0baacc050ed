UNIT_TESTS += tests/launch/unit
tests_launch_unit_SOURCES = tests/launch/test_child.c tests/launch/test_launch.c \
	tests/launch/test_roster.c
tests_launch_unit_LDADD = $(LAUNCH_LIBS) $(RUN_LIBS) $(BASE_LIBS) $(UNIT_LIBS)
