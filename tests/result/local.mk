UNIT_TESTS += tests/result/unit
tests_result_unit_SOURCES = tests/result/test_summary.c \
	\
	tests/result/sample.c tests/result/sample.h \
	tests/result/test_archive.c \
	tests/result/test_format_1.c \
	tests/result/test_meaning.c \
	tests/result/test_runfile.c \
	tests/result/test_tau.c \
	tests/result/test_totals.c
tests_result_unit_LDADD = $(INPUT_LIBS) $(BASE_LIBS) $(UNIT_LIBS)
EXTRA_DIST += tests/result/format-1.run tests/result/format-2.run
