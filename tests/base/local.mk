UNIT_TESTS += tests/base/unit
tests_base_unit_SOURCES = tests/base/test_files.c tests/base/test_options.c \
	tests/base/test_secrets.c tests/base/test_site.c tests/base/test_text.c
tests_base_unit_LDADD = $(BASE_LIBS) $(CJSON_LIBS) $(UNIT_LIBS)
