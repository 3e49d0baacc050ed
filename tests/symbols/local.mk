UNIT_TESTS += tests/symbols/unit
tests_symbols_unit_SOURCES = tests/symbols/test_names.c
tests_symbols_unit_LDADD = $(SYMBOLS_LIBS) $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/symbols/inlines.bats tests/symbols/symbols.bats
EXTRA_PROGRAMS += tests/symbols/probe
check_DATA += tests/symbols/probe
tests_symbols_probe_SOURCES = tests/symbols/probe.c
tests_symbols_probe_LDADD = $(SYMBOLS_LIBS) $(BASE_LIBS)
EXTRA_DIST += tests/symbols/benchmark tests/symbols/programs
