noinst_LTLIBRARIES += perfctr/regions/libregions.la
perfctr_regions_libregions_la_SOURCES = \
	perfctr/regions/brief.h \
	perfctr/regions/briefing.c perfctr/regions/briefing.h \
	perfctr/regions/folder.c perfctr/regions/folder.h \
	perfctr/regions/recover.c \
	perfctr/regions/regions.c perfctr/regions/regions.h \
	perfctr/regions/request.h

# A shared library can link this, since it names no library twice.
REGIONS_LIBS = perfctr/regions/libregions.la $(PLANNER_LIBS) perfctr/events/libevents.la \
	$(LIVE_LIBS) $(TOPOLOGY_LIBS) $(PFM_LIBS)
