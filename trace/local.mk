noinst_LTLIBRARIES += trace/libformat.la trace/libmerge.la
trace_libformat_la_SOURCES = trace/format.c trace/format.h

# What libTAU holds.
TRACER_SOURCES = \
	trace/clerk.h \
	trace/raw.h \
	trace/record/files.c trace/record/files.h \
	trace/record/job.c trace/record/job.h \
	trace/record/stream.c trace/record/stream.h \
	trace/record/tracer.c trace/record/tracer.h

trace_libmerge_la_SOURCES = \
	trace/merge/align.c trace/merge/align.h \
	trace/merge/chrome.c trace/merge/chrome.h \
	trace/merge/definitions.c trace/merge/definitions.h \
	trace/merge/events.c trace/merge/events.h \
	trace/merge/load.c trace/merge/load.h \
	trace/merge/operands.h \
	trace/merge/reader.c trace/merge/reader.h \
	trace/merge/replay.c trace/merge/replay.h \
	trace/merge/trace.h
TRACE_MERGE_LIBS = trace/libmerge.la $(LIVE_LIBS)

clerkdir = $(pkglibdir)
clerk_PROGRAMS = trace/tau_trace_clerk
trace_tau_trace_clerk_SOURCES = trace/tau_trace_clerk.c
trace_tau_trace_clerk_LDADD = $(RUN_LIBS) $(BASE_LIBS)

bin_PROGRAMS += bin/tau_trace2json
bin_tau_trace2json_SOURCES = profile/command/tau_trace2json.c
bin_tau_trace2json_LDADD = $(TRACE_MERGE_LIBS) $(BASE_LIBS)

if HAVE_OTF2
bin_PROGRAMS += bin/tau_trace2otf2
endif
bin_tau_trace2otf2_SOURCES = \
	profile/command/tau_trace2otf2.c \
	trace/merge/otf2.c trace/merge/otf2.h \
	trace/merge/otf2_definitions.c trace/merge/otf2_definitions.h
bin_tau_trace2otf2_CFLAGS = $(AM_CFLAGS) $(OTF2_CFLAGS)
bin_tau_trace2otf2_LDADD = $(TRACE_MERGE_LIBS) $(OTF2_LIBS) $(BASE_LIBS)
