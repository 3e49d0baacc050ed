noinst_LTLIBRARIES += result/libresult.la
result_libresult_la_SOURCES = \
	result/code_labels.h result/usage.h \
	result/definitions.c \
	result/flat.c result/flat.h \
	result/intervals.c result/intervals.h \
	result/live/description.c result/live/description.h \
	result/loops.h \
	result/machine.c result/machine.h \
	result/meaning.c result/meaning.h \
	result/metrics.c result/metrics.h \
	result/notes.c \
	result/drop.c \
	result/outcome.c result/outcome.h \
	result/packed.c result/packed.h \
	result/parallel.h \
	result/unsampled.h \
	result/rank_set.c result/rank_set.h \
	result/ranks.c \
	result/reading/values.c result/reading/values.h \
	result/result.h \
	result/runfile.h \
	result/runfile/definitions.c result/runfile/definitions.h \
	result/runfile/fields.c result/runfile/fields.h \
	result/runfile/memo.c result/runfile/memo.h \
	result/runfile/read.c \
	result/runfile/rows.c result/runfile/rows.h \
	result/runfile/words.h \
	result/runfile/write.c \
	result/sampled.h \
	result/statistics.c result/statistics.h \
	result/summary.h \
	result/summary/histogram.c result/summary/histogram.h \
	result/summary/rows.c \
	result/summary/spread.c result/summary/spread.h \
	result/summary/transfer.c \
	result/tau/archive/spool.c result/tau/archive/spool.h \
	result/units.c result/units.h \
	result/waits.h \
	result/waits/causes.c \
	result/waits/format.h \
	result/waits/index.c result/waits/index.h \
	result/waits/read.c \
	result/waits/specimens.c result/waits/specimens.h

# All that the runtime needs. It needs only the C library.
noinst_LTLIBRARIES += result/reading/libcount.la
result_reading_libcount_la_SOURCES = \
	result/reading/count.c result/reading/count.h \
	result/reading/source.h

COUNT_LIBS = result/reading/libcount.la
RESULT_LIBS = result/libresult.la $(COUNT_LIBS) $(RUN_LIBS) $(FORMULA_LIBS) $(CJSON_LIBS)

include result/live/local.mk
include result/tau/local.mk

# Apart from the rest, because reading a live record needs libdw.
noinst_LTLIBRARIES += result/tau/libsources.la
result_tau_libsources_la_SOURCES = result/tau/run.c result/tau/run.h \
	result/tau/archive/archive.c result/tau/archive/archive.h

TAU_RUN_LIBS = result/tau/libsources.la $(LIVE_LIBS)

# Only for commands: it needs zlib and Expat, which stay out of users' processes.
noinst_LTLIBRARIES += result/libinput.la
result_libinput_la_SOURCES = result/input.c result/input.h \
	result/tau/archive/find.c result/tau/archive/find.h \
	result/tau/archive/formats.h result/tau/archive/ppk.c result/tau/archive/xml.c \
	result/tau/archive/stream.c result/tau/archive/stream.h

INPUT_LIBS = result/libinput.la $(TAU_RUN_LIBS) $(ARCHIVE_LIBS)
