UNIT_TESTS += tests/groups/unit
tests_groups_unit_SOURCES = tests/groups/test_metrics.c tests/groups/test_models.c \
	tests/groups/test_hybrid.c tests/groups/test_weights.c tests/groups/test_meanings.c \
	tests/events/resolve.c
tests_groups_unit_LDADD = $(EVENTS_LIBS) $(TOPOLOGY_LIBS) $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/groups/groups.bats
LAB_TESTS += tests/groups/zen4.lab.bats tests/groups/spr.lab.bats tests/groups/skx.lab.bats
EXTRA_DIST += tests/groups/emulated.bash tests/groups/emulated.py \
	tests/groups/matrix.txt tests/groups/compare_names.py tests/groups/modes.py \
	tests/groups/shipped.py tests/groups/counters.py tests/groups/fit.py \
	tests/groups/multiplexed.txt tests/groups/trials.txt
