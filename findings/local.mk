noinst_LTLIBRARIES += findings/libfindings.la
findings_libfindings_la_SOURCES = findings/efficiency.c findings/efficiency.h

FINDINGS_LIBS = findings/libfindings.la
