noinst_LTLIBRARIES += pin/libpin.la
pin_libpin_la_SOURCES = \
	pin/memory_limit.c pin/memory_limit.h \
	pin/openmp.c pin/openmp.h \
	pin/placement.c pin/placement.h \
	pin/sweep.c pin/sweep.h

PIN_LIBS = pin/libpin.la $(LAUNCH_LIBS) $(TOPOLOGY_LIBS)

bin_PROGRAMS += bin/likwid-pin bin/likwid-memsweeper
bin_likwid_pin_SOURCES = pin/likwid-pin.c
bin_likwid_pin_LDADD = $(PIN_LIBS) $(BASE_LIBS)
bin_likwid_memsweeper_SOURCES = pin/likwid-memsweeper.c
bin_likwid_memsweeper_LDADD = $(PIN_LIBS) $(BASE_LIBS)

# It takes one file of topology/ and not the library, so that it needs libc alone.
pkglib_LTLIBRARIES += pin/liblikwidpin.la
pin_liblikwidpin_la_SOURCES = \
	pin/openmp.c \
	pin/preload/affinity.c \
	pin/preload/exec_lists.c \
	pin/preload/hook.h \
	pin/preload/interpose.h \
	pin/preload/mask.c pin/preload/mask.h \
	pin/preload/messages.c pin/preload/messages.h \
	pin/preload/origin.c pin/preload/origin.h \
	pin/preload/pinning.c pin/preload/pinning.h \
	pin/preload/programs.c \
	pin/preload/sanitizer.c \
	pin/preload/start_routine.h \
	pin/preload/threads.c \
	topology/cpulist.c
pin_liblikwidpin_la_LIBADD = $(BASE_LIBS)
pin_liblikwidpin_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version
