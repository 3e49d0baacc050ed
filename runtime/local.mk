# The part that liblikwid holds.
RUNTIME_CORE_SOURCES = \
	runtime/core/arena.c runtime/core/arena.h \
	runtime/core/aside.c \
	runtime/core/bundle.c runtime/core/bundle.h \
	runtime/core/checkpoint.c \
	runtime/core/environment.h \
	runtime/core/forks.c runtime/core/forks.h \
	runtime/core/hardware.h \
	runtime/core/hints.h \
	runtime/core/jumps.c \
	runtime/core/loan.h \
	runtime/core/lock.c runtime/core/lock.h \
	runtime/core/longjmp.c \
	runtime/core/meter.c runtime/core/meter.h \
	runtime/core/nodes.c runtime/core/nodes.h \
	runtime/core/numbers.c \
	runtime/core/children.h runtime/core/parameters.c runtime/core/parameters.h \
	runtime/core/passes.c runtime/core/passes.h \
	runtime/core/pins.c runtime/core/pins.h \
	runtime/core/private.h \
	runtime/core/process.c runtime/core/process.h \
	runtime/core/quiet.h \
	runtime/core/record.c runtime/core/record.h \
	runtime/core/registry.c \
	runtime/core/shared.c runtime/core/shared.h \
	runtime/core/tag.h \
	runtime/core/threads.c runtime/core/threads.h \
	runtime/core/ticks.h \
	runtime/core/timebase.c runtime/core/timebase.h \
	runtime/core/totals.c runtime/core/totals.h \
	runtime/core/tracks.c runtime/core/tracks.h \
	runtime/core/tree.h \
	runtime/core/units.c runtime/core/units.h \
	runtime/core/variables.c runtime/core/variables.h \
	runtime/core/warn.c runtime/core/warn.h \
	runtime/core/worker.h \
	runtime/core/workers.c runtime/core/workers.h \
	runtime/plugin/load.c runtime/plugin/load.h

# The part that libTAU holds.
RUNTIME_PROFILER_SOURCES = \
	pin/preload/exec_lists.c \
	runtime/core/longjmp.c \
	runtime/profiler/allocated.c runtime/profiler/allocated.h \
	runtime/profiler/attention.h \
	runtime/profiler/deferral.c runtime/profiler/deferral.h \
	runtime/profiler/detached.c runtime/profiler/detached.h \
	runtime/profiler/ending.c runtime/profiler/ending.h \
	runtime/profiler/events.c runtime/profiler/events.h \
	runtime/profiler/exits.c \
	runtime/profiler/gauges.c runtime/profiler/gauges.h \
	runtime/profiler/handles.c runtime/profiler/handles.h \
	runtime/profiler/heap.c runtime/profiler/heap.h \
	runtime/profiler/message.h \
	runtime/profiler/power.c runtime/profiler/power.h \
	runtime/profiler/process.c runtime/profiler/process.h \
	runtime/profiler/profiler.h \
	runtime/profiler/quick.h \
	runtime/profiler/settings.c runtime/profiler/settings.h \
	runtime/profiler/shield.c runtime/profiler/shield.h \
	runtime/profiler/signals.c runtime/profiler/signals.h \
	runtime/profiler/sparse.h \
	runtime/profiler/switches.c runtime/profiler/switches.h \
	runtime/profiler/tasks.c runtime/profiler/tasks.h \
	runtime/profiler/timers.c runtime/profiler/timers.h \
	runtime/profiler/turn.c runtime/profiler/turn.h \
	runtime/profiler/unloading.c \
	runtime/profiler/unwind.c runtime/profiler/unwind.h \
	runtime/profiler/writer.h

pkglib_LTLIBRARIES += runtime/plugin/markers.la
runtime_plugin_markers_la_SOURCES = \
	runtime/plugin/delivery.c runtime/plugin/delivery.h \
	runtime/plugin/marker_file.c runtime/plugin/marker_file.h \
	runtime/plugin/marker_totals.c runtime/plugin/marker_totals.h \
	runtime/plugin/parts.c runtime/plugin/parts.h \
	runtime/plugin/plugin.c runtime/plugin/plugin.h \
	runtime/plugin/pool.c runtime/plugin/pool.h \
	runtime/plugin/warner.h
runtime_plugin_markers_la_LIBADD = report/libreport.la $(FINDINGS_LIBS) $(LAUNCH_LIBS) \
	$(REGIONS_LIBS) $(BASE_LIBS)
runtime_plugin_markers_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version
