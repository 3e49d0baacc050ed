noinst_LTLIBRARIES += sampling/probes/libprobes.la
sampling_probes_libprobes_la_SOURCES = \
	sampling/probes/choice.c sampling/probes/choice.h \
	sampling/probes/counting.c sampling/probes/counting.h \
	sampling/probes/family.c sampling/probes/family.h \
	sampling/probes/goroutines.c sampling/probes/goroutines.h \
	sampling/probes/points.c sampling/probes/points.h \
	sampling/probes/rules.c sampling/probes/rules.h \
	sampling/probes/run.c sampling/probes/run.h \
	sampling/probes/sampled.c sampling/probes/sampled.h \
	sampling/probes/tracefs.c sampling/probes/tracefs.h \
	sampling/probes/uprobes.c sampling/probes/uprobes.h
PROBES_LIBS = sampling/probes/libprobes.la $(LAUNCH_LIBS) $(FEED_LIBS)
