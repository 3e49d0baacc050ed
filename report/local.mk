noinst_LTLIBRARIES += report/libreport.la
report_libreport_la_SOURCES = \
	report/destination.c report/destination.h \
	report/filter.c report/filter.h \
	report/journal.c report/journal.h \
	report/timeline.c report/timeline.h \
	report/view.c report/view.h \
	report/view/banner.c report/view/banner.h \
	report/view/cells.c report/view/cells.h \
	report/view/estimates.c report/view/estimates.h \
	report/view/findings.c report/view/findings.h \
	report/view/json.c \
	report/view/loops.c report/view/loops.h \
	report/view/options.h \
	report/view/order.c report/view/order.h \
	report/view/outliers.c report/view/outliers.h \
	report/view/placement.c report/view/placement.h \
	report/view/profile.c \
	report/view/scaling.c report/view/scaling.h \
	report/view/sections.c report/view/sections.h \
	report/view/sheet.c report/view/sheet.h \
	report/view/summarize.c report/view/summarize.h \
	report/view/tables.c \
	report/view/threads.c report/view/threads.h \
	report/view/verdict.h report/view/verdict_json.c report/view/verdict_text.c \
	report/view/verdict_words.h \
	report/view/writers.h \
	report/view/xml.c \
	report/waits.c report/waits.h

REPORT_LIBS = report/libreport.la $(FINDINGS_LIBS) $(LAUNCH_LIBS) $(RESULT_LIBS)

bin_PROGRAMS += bin/pprof
bin_pprof_SOURCES = \
	report/pprof/listing.c report/pprof/listing.h \
	report/pprof/pprof.c \
	report/pprof/rows.c report/pprof/rows.h \
	report/pprof/source.c report/pprof/source.h \
	report/pprof/tables.c report/pprof/tables.h \
	report/pprof/waits.c report/pprof/waits.h
bin_pprof_LDADD = report/libreport.la $(INPUT_LIBS) $(BASE_LIBS)

include report/html/local.mk
