bin_PROGRAMS += bin/likwid-analyze
bin_likwid_analyze_SOURCES = \
	analyze/counting.c analyze/counting.h \
	analyze/delivery.c analyze/delivery.h \
	analyze/launcher.c analyze/launcher.h \
	analyze/likwid-analyze.c \
	analyze/rank.c analyze/rank.h \
	analyze/request.h \
	analyze/watch.c analyze/watch.h \
	analyze/workspace.c analyze/workspace.h
bin_likwid_analyze_LDADD = $(EXEC_OPTIONS_LIBS) $(PAGE_LIBS) $(PERFCTR_TOOL_LIBS)

# For the README's first command.
noinst_PROGRAMS = examples/heat
