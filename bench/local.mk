noinst_LTLIBRARIES += bench/libbench.la
bench_libbench_la_SOURCES = \
	bench/crash.c bench/crash.h \
	bench/kernels/families.S bench/kernels/features.h \
	bench/kernels/kernel.c bench/kernels/kernel.h \
	bench/levels.c bench/levels.h \
	bench/record.c bench/record.h \
	bench/roofline.c bench/roofline.h \
	bench/run.c bench/run.h \
	bench/sharing.c bench/sharing.h \
	bench/streams.c bench/streams.h \
	bench/summary.c bench/summary.h \
	bench/sweep/chart.c bench/sweep/chart.h \
	bench/sweep/rows.c bench/sweep/rows.h \
	bench/sweep/sweep.c bench/sweep/sweep.h \
	bench/user/assemble.c bench/user/assemble.h \
	bench/user/ptt.c bench/user/ptt.h \
	bench/user/search.c bench/user/search.h \
	bench/user/source.c bench/user/source.h \
	bench/validate/expectation.c bench/validate/expectation.h \
	bench/validate/validate.c bench/validate/validate.h \
	bench/validate/verdicts.c bench/validate/verdicts.h \
	bench/workgroup.c bench/workgroup.h
EXTRA_DIST += bench/kernels/aarch64.inc bench/kernels/x86_64.inc

BENCH_LIBS = bench/libbench.la $(GNUPLOT_LIBS) $(PERFCTR_LIBS) markerapi/liblikwid.la \
	-ldl -lm -lpthread

bin_PROGRAMS += bin/likwid-bench
bin_likwid_bench_SOURCES = bench/likwid-bench.c
bin_likwid_bench_LDADD = $(BENCH_LIBS) $(BASE_LIBS)
bin_likwid_bench_LDFLAGS = $(AM_LDFLAGS) -Wl,-rpath,'$$ORIGIN/$(BIN_TO_LIB)'

benchexamplesdir = $(docdir)/examples
dist_benchexamples_DATA = examples/square.ptt
