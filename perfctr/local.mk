include perfctr/events/local.mk
include perfctr/regions/local.mk

# What opens a plan. Free of hwloc and libpfm4, so that the marker runtime can link it.
noinst_LTLIBRARIES += perfctr/counters/libcounters.la
perfctr_counters_libcounters_la_SOURCES = \
	perfctr/counters/direct_call.h \
	perfctr/counters/group.c perfctr/counters/group.h \
	perfctr/counters/powercap.c perfctr/counters/powercap.h \
	perfctr/plan/place.c perfctr/plan/place.h \
	perfctr/plan/plan.h \
	perfctr/units/exchange.c perfctr/units/exchange.h \
	perfctr/units/stretch.c perfctr/units/stretch.h \
	perfctr/units/unit.c perfctr/units/unit.h

COUNTERS_LIBS = perfctr/counters/libcounters.la

# What makes one, and what opens it from outside the program.
noinst_LTLIBRARIES += perfctr/plan/libplanner.la
perfctr_plan_libplanner_la_SOURCES = \
	perfctr/counters/failure.c perfctr/counters/failure.h \
	perfctr/counters/probe.c perfctr/counters/probe.h \
	perfctr/plan/draft.c perfctr/plan/draft.h \
	perfctr/plan/gaps.c perfctr/plan/gaps.h \
	perfctr/plan/needs.c perfctr/plan/needs.h \
	perfctr/plan/pack.c perfctr/plan/pack.h \
	perfctr/plan/planner.c perfctr/plan/planner.h \
	perfctr/plan/request.h \
	perfctr/units/keeper.c perfctr/units/keeper.h \
	perfctr/whole/column.h \
	perfctr/whole/lanes.c perfctr/whole/lanes.h \
	perfctr/whole/set.c perfctr/whole/set.h \
	perfctr/whole/set_state.h perfctr/whole/set_values.c \
	perfctr/whole/site.h \
	perfctr/whole/usage.c perfctr/whole/usage.h

PLANNER_LIBS = perfctr/plan/libplanner.la $(COUNTERS_LIBS) -lpthread

noinst_LTLIBRARIES += perfctr/measure/libmeasure.la
perfctr_measure_libmeasure_la_SOURCES = \
	perfctr/measure/experiment.c perfctr/measure/experiment.h \
	perfctr/measure/marked.c perfctr/measure/marked.h \
	perfctr/measure/measure.c perfctr/measure/measure.h \
	perfctr/measure/request.h \
	perfctr/measure/whole.c perfctr/measure/whole.h

PERFCTR_LIBS = perfctr/measure/libmeasure.la $(REGIONS_LIBS) $(EVENTS_LIBS) \
	$(REPORT_LIBS) $(PIN_LIBS)

noinst_LTLIBRARIES += perfctr/tool/libperfctr.la
perfctr_tool_libperfctr_la_SOURCES = \
	perfctr/tool/console.c perfctr/tool/console.h \
	perfctr/tool/doctor.c perfctr/tool/doctor.h \
	perfctr/tool/info.c perfctr/tool/info.h \
	perfctr/tool/options.c perfctr/tool/options.h \
	perfctr/tool/stream.c perfctr/tool/stream.h \
	perfctr/tool/tables.c perfctr/tool/tables.h

PERFCTR_TOOL_LIBS = perfctr/tool/libperfctr.la $(PERFCTR_LIBS) $(BASE_LIBS)

noinst_LTLIBRARIES += perfctr/perfscope/libgnuplot.la
perfctr_perfscope_libgnuplot_la_SOURCES = perfctr/perfscope/gnuplot.c perfctr/perfscope/gnuplot.h

GNUPLOT_LIBS = perfctr/perfscope/libgnuplot.la

bin_PROGRAMS += bin/likwid-perfctr bin/likwid-perfscope bin/likwid-powermeter

bin_likwid_perfctr_SOURCES = perfctr/likwid-perfctr.c
bin_likwid_perfctr_LDADD = $(PERFCTR_TOOL_LIBS)

bin_likwid_perfscope_SOURCES = \
	perfctr/likwid-perfscope.c \
	perfctr/perfscope/canvas.c perfctr/perfscope/canvas.h \
	perfctr/perfscope/choice.c perfctr/perfscope/choice.h \
	perfctr/perfscope/plot.c perfctr/perfscope/plot.h \
	perfctr/perfscope/watch.c perfctr/perfscope/watch.h
bin_likwid_perfscope_LDADD = $(GNUPLOT_LIBS) $(PERFCTR_TOOL_LIBS)

bin_likwid_powermeter_SOURCES = \
	perfctr/likwid-powermeter.c \
	perfctr/powermeter/energy.c perfctr/powermeter/energy.h \
	perfctr/powermeter/sensors.c perfctr/powermeter/sensors.h
bin_likwid_powermeter_LDADD = $(TUNING_LIBS) $(PERFCTR_TOOL_LIBS)
