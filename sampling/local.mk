# What libTAU holds.
SAMPLER_SOURCES = \
	sampling/channel.h \
	sampling/cpu_timers.c sampling/cpu_timers.h \
	sampling/new_threads.c \
	sampling/sampler.c sampling/sampler.h \
	sampling/tasks.c sampling/tasks.h

# What watches a process from outside.
noinst_LTLIBRARIES += sampling/libfeed.la
sampling_libfeed_la_SOURCES = \
	sampling/account.c sampling/account.h \
	sampling/feed.c sampling/feed.h \
	sampling/rings.c sampling/rings.h \
	sampling/slots.c sampling/slots.h \
	sampling/source.c sampling/source.h \
	sampling/spaces.c sampling/spaces.h \
	sampling/stacks.c sampling/stacks.h \
	sampling/stand_in.c sampling/stand_in.h \
	sampling/store.c sampling/store.h \
	sampling/tally.c sampling/tally.h \
	sampling/tasks.c sampling/tasks.h
FEED_LIBS = sampling/libfeed.la $(REGIONS_LIBS)

collectordir = $(pkglibdir)
collector_PROGRAMS = sampling/tau_collector
sampling_tau_collector_SOURCES = \
	sampling/tau_collector.c
sampling_tau_collector_LDADD = $(PROBES_LIBS) $(BASE_LIBS)

sampling_tau_collector_SOURCES += \
	sampling/extras.c sampling/extras.h \
	sampling/group.c sampling/group.h \
	sampling/pages.c sampling/pages.h \
	sampling/touches.c sampling/touches.h

include sampling/probes/local.mk
