FUZZ_FILES = tests/fuzz/targets.c tests/fuzz/targets.h
FUZZ_LIBS = $(INPUT_LIBS) \
	$(MPIRUN_LIBS) profile/libselect.la profile/libreduce.la $(SYMBOLS_LIBS) $(BASE_LIBS)

UNIT_TESTS += tests/fuzz/unit
tests_fuzz_unit_SOURCES = tests/fuzz/test_inputs.c $(FUZZ_FILES)
tests_fuzz_unit_LDADD = $(FUZZ_LIBS) $(UNIT_LIBS)

EXTRA_PROGRAMS += tests/fuzz/fuzzer
tests_fuzz_fuzzer_SOURCES = tests/fuzz/fuzzer.c $(FUZZ_FILES)
tests_fuzz_fuzzer_LDADD = $(FUZZ_LIBS)
tests_fuzz_fuzzer_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer

EXTRA_DIST += tests/fuzz/inputs
