UNIT_TESTS += tests/profile/unit
tests_profile_unit_SOURCES = tests/profile/test_reduce.c tests/profile/test_selection.c
tests_profile_unit_LDADD = profile/libreduce.la profile/libselect.la $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/profile/api.bats tests/profile/handles.bats tests/profile/inlining.bats \
	tests/profile/measuring.bats tests/profile/wrappers.bats
LAB_TESTS += tests/profile/arm.lab.bats
EXTRA_DIST += tests/profile/benchmark tests/profile/profile.bash tests/profile/programs
LINT_CPPFLAGS += -I$(srcdir)/profile/api
