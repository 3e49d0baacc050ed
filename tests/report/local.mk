UNIT_TESTS += tests/report/unit
tests_report_unit_SOURCES = tests/report/test_cells.c \
	tests/report/test_view.c tests/result/sample.c
tests_report_unit_LDADD = $(REPORT_LIBS) $(SYMBOLS_LIBS) $(TOPOLOGY_LIBS) $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/report/archives.bats tests/report/pprof.bats
EXTRA_DIST += tests/report/benchmark tests/report/pack.py
