noinst_LTLIBRARIES += perfctr/events/libevents.la
perfctr_events_libevents_la_SOURCES = \
	perfctr/events/catalog.c perfctr/events/catalog.h \
	perfctr/events/counter_options.c perfctr/events/counter_options.h \
	perfctr/events/encoding.h perfctr/events/event.h \
	perfctr/events/event_set.c perfctr/events/event_set.h \
	perfctr/events/event_string.c \
	perfctr/events/event_table.c perfctr/events/event_table.h \
	perfctr/events/explain.c \
	perfctr/events/group_file.c \
	perfctr/events/group_text.c perfctr/events/group_text.h \
	perfctr/events/libpfm.c perfctr/events/libpfm.h \
	perfctr/events/list_events.c \
	perfctr/events/list_groups.c \
	perfctr/events/listing.h \
	perfctr/events/lookup.c perfctr/events/lookup.h \
	perfctr/events/metrics.c perfctr/events/metrics.h \
	perfctr/events/name_list.c perfctr/events/name_list.h \
	perfctr/events/pmu.c perfctr/events/pmu.h \
	perfctr/events/program.c perfctr/events/program.h \
	perfctr/events/published.c perfctr/events/published.h \
	perfctr/events/resolve.c perfctr/events/resolve.h \
	perfctr/events/suggest.c perfctr/events/suggest.h \
	perfctr/events/terms.c perfctr/events/terms.h

EVENTS_LIBS = perfctr/events/libevents.la $(RESULT_LIBS) $(PFM_LIBS)
