UNIT_TESTS += tests/loops/unit
tests_loops_unit_SOURCES = tests/loops/test_flow.c tests/loops/test_instructions.c
tests_loops_unit_LDADD = $(SYMBOLS_LIBS) $(LAUNCH_LIBS) $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/loops/decoders.bats tests/loops/loops.bats
EXTRA_PROGRAMS += tests/loops/weigh
check_DATA += tests/loops/weigh
tests_loops_weigh_SOURCES = tests/loops/weigh.c
tests_loops_weigh_LDADD = $(SYMBOLS_LIBS) $(BASE_LIBS)
EXTRA_DIST += tests/loops/against_objdump.py tests/loops/programs
