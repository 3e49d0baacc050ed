noinst_LTLIBRARIES += result/live/liblive.la
result_live_liblive_la_SOURCES = \
	result/live/crowds.c result/live/crowds.h \
	result/live/declared.c result/live/declared.h \
	result/live/entries.c result/live/entries.h \
	result/live/estimates.c result/live/estimates.h \
	result/live/event_format.h result/live/events.c result/live/events.h \
	result/live/extra_format.h \
	result/live/files.c \
	result/live/format.h \
	result/live/inlined.c result/live/inlined.h \
	result/live/keys.h \
	result/live/loops.c result/live/loops.h \
	result/live/mapped.h \
	result/live/names.c result/live/names.h \
	result/live/nodes.c result/live/nodes.h \
	result/live/parameters.c result/live/parameters.h \
	result/live/patience.h \
	result/live/places.c result/live/places.h \
	result/live/record.c result/live/record.h \
	result/live/sample_format.h result/live/samples.c result/live/samples.h \
	result/live/start_up.c result/live/start_up.h \
	result/live/waits.c result/live/waits.h

LIVE_LIBS = result/live/liblive.la $(RESULT_LIBS) $(SYMBOLS_LIBS)
