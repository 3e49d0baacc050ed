include_HEADERS += markerapi/likwid.h

# The part of liblikwid, which links only libc.
LIBRARY_EXPORT_SOURCES = \
	markerapi/library/calls.def \
	markerapi/library/direct.c \
	markerapi/library/forward.c \
	markerapi/library/interface.h \
	markerapi/library/session.c markerapi/library/session.h

noinst_LTLIBRARIES += markerapi/library/libplugin.la
markerapi_library_libplugin_la_SOURCES = \
	markerapi/library/plugin/attach.c markerapi/library/plugin/attach.h \
	markerapi/library/plugin/entry.c \
	markerapi/library/plugin/clocks.c \
	markerapi/library/plugin/counting.c \
	markerapi/library/plugin/domains.c \
	markerapi/library/plugin/features.c \
	markerapi/library/plugin/group_info.c \
	markerapi/library/plugin/groups.c markerapi/library/plugin/groups.h \
	markerapi/library/plugin/host.c markerapi/library/plugin/host.h \
	markerapi/library/plugin/memory.c \
	markerapi/library/plugin/names.c \
	markerapi/library/plugin/power.c \
	markerapi/library/plugin/processor.c \
	markerapi/library/plugin/regions.c \
	markerapi/library/plugin/monitor.c markerapi/library/plugin/monitor.h \
	runtime/plugin/marker_file.c

pkglib_LTLIBRARIES += markerapi/library/library.la
markerapi_library_library_la_SOURCES =
markerapi_library_library_la_LIBADD = markerapi/library/libplugin.la \
	$(PLANNER_LIBS) $(EVENTS_LIBS) $(TUNING_LIBS) $(LAUNCH_LIBS) $(TOPOLOGY_LIBS) $(BASE_LIBS)
markerapi_library_library_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -Wl,-z,defs
