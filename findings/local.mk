noinst_LTLIBRARIES += findings/libfindings.la
findings_libfindings_la_SOURCES = \
	findings/cost.c findings/cost.h \
	findings/estimates.c findings/estimates.h \
	findings/placement.c findings/placement.h \
	findings/run_times.c findings/run_times.h \
	findings/scaling.c findings/scaling.h \
	findings/sampled.c findings/sampled.h \
	findings/efficiency.c findings/efficiency.h \
	findings/loops.c findings/loops.h \
	findings/findings.h

FINDINGS_LIBS = findings/libfindings.la
