# Part of libTAU itself, so that programs built with the wrappers have it too.
RANGES_SOURCES = \
	intercept/ranges/kokkos.c \
	intercept/ranges/labels.c intercept/ranges/labels.h \
	intercept/ranges/nvtx.c \
	intercept/ranges/offer.c

# What tau_exec preloads. These use libTAU, which is always loaded beside them.
PRELOAD_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -Wl,-z,now -Wl,-rpath,'$$ORIGIN/..'

pkglib_LTLIBRARIES += intercept/libTAU-exec.la
intercept_libTAU_exec_la_SOURCES = \
	pin/preload/sanitizer.c \
	intercept/preload/main.c \
	intercept/preload/threads.c
intercept_libTAU_exec_la_LIBADD = profile/libTAU.la
intercept_libTAU_exec_la_LDFLAGS = $(PRELOAD_LDFLAGS)

noinst_LTLIBRARIES += intercept/libnext.la
intercept_libnext_la_SOURCES = intercept/next.c intercept/next.h intercept/required.c
OPTIONAL_ENTRY_FILES = intercept/optional.c intercept/optional.h
RUNTIME_LIBS = intercept/libnext.la profile/libTAU.la markerapi/liblikwid.la $(BASE_LIBS)

pkglib_LTLIBRARIES += intercept/libTAU-io.la
intercept_libTAU_io_la_SOURCES = \
	intercept/io/descriptors.c \
	intercept/io/files.c intercept/io/files.h \
	intercept/io/measure.c intercept/io/measure.h \
	intercept/io/streams.c
intercept_libTAU_io_la_LIBADD = $(RUNTIME_LIBS)
intercept_libTAU_io_la_LDFLAGS = $(PRELOAD_LDFLAGS)

pkglib_LTLIBRARIES += intercept/libTAU-memory.la
intercept_libTAU_memory_la_SOURCES = \
	intercept/heap/allocator.c \
	intercept/heap/blocks.c intercept/heap/blocks.h \
	intercept/heap/level.h \
	intercept/heap/sites.c intercept/heap/sites.h \
	intercept/heap/ledger.c intercept/heap/ledger.h \
	$(OPTIONAL_ENTRY_FILES)
intercept_libTAU_memory_la_CFLAGS = $(AM_CFLAGS) -fexceptions
intercept_libTAU_memory_la_LIBADD = $(RUNTIME_LIBS)
intercept_libTAU_memory_la_LDFLAGS = $(PRELOAD_LDFLAGS) \
	-Wl,--version-script=$(srcdir)/intercept/heap/allocator.map
EXTRA_intercept_libTAU_memory_la_DEPENDENCIES = intercept/heap/allocator.map
EXTRA_DIST += intercept/heap/allocator.map

# ---- OpenMP ----

# It needs no OpenMP runtime, and programs that the compiler wrappers build are linked with it.
lib_LTLIBRARIES += intercept/libTAU-openmp.la
intercept_libTAU_openmp_la_SOURCES = \
	intercept/openmp/activity.c intercept/openmp/activity.h \
	intercept/openmp/calls.h \
	intercept/openmp/gomp.c \
	intercept/openmp/llvm.c \
	intercept/openmp/memory.h \
	intercept/openmp/objects.c intercept/openmp/objects.h \
	intercept/openmp/ompt.c intercept/openmp/ompt.h \
	intercept/openmp/rows.c intercept/openmp/rows.h \
	intercept/openmp/runtimes.c intercept/openmp/runtimes.h \
	intercept/openmp/sites.c intercept/openmp/sites.h \
	intercept/openmp/stand_ins.c intercept/openmp/stand_ins.h \
	intercept/openmp/standby.c intercept/openmp/standby.h \
	intercept/openmp/team.c intercept/openmp/team.h \
	intercept/openmp/unseen.c \
	intercept/openmp/waits.h
intercept_libTAU_openmp_la_CFLAGS = $(AM_CFLAGS) -fno-plt
intercept_libTAU_openmp_la_LIBADD = $(RUNTIME_LIBS)
intercept_libTAU_openmp_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0 -Wl,-z,now -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/intercept/openmp/entries.map -Wl,-rpath,'$$ORIGIN'
EXTRA_intercept_libTAU_openmp_la_DEPENDENCIES = intercept/openmp/entries.map
EXTRA_DIST += intercept/openmp/entries.map

# ---- MPI ----

MPI_GENERATED = intercept/mpi/entries.inc intercept/mpi/wrappers.inc
MPI_GENERATOR = intercept/mpi/generate.awk intercept/mpi/calls.table
$(MPI_GENERATED): $(MPI_GENERATOR)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(AWK) -v part=`basename $@ .inc` \
		-f $(srcdir)/intercept/mpi/generate.awk $(srcdir)/intercept/mpi/calls.table \
		>$@.new && mv $@.new $@
BUILT_SOURCES += $(MPI_GENERATED)
CLEANFILES += $(MPI_GENERATED)
EXTRA_DIST += $(MPI_GENERATOR) intercept/mpi/entries.map

# It needs no MPI, and programs that the compiler wrappers build are linked with it.
lib_LTLIBRARIES += intercept/libTAU-mpi.la
intercept_libTAU_mpi_la_SOURCES = intercept/mpi/entrance.h intercept/mpi/entries.c \
	intercept/mpi/word.h $(OPTIONAL_ENTRY_FILES)
intercept_libTAU_mpi_la_LIBADD = $(LAUNCH_LIBS) $(RUNTIME_LIBS)
intercept_libTAU_mpi_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0 -Wl,-z,nodelete \
	-Wl,--version-script=$(srcdir)/intercept/mpi/entries.map -Wl,-rpath,'$$ORIGIN'
EXTRA_intercept_libTAU_mpi_la_DEPENDENCIES = intercept/mpi/entries.map

# likwid-mpirun preloads this one, so it does without libTAU.
pkglib_LTLIBRARIES += intercept/liblikwidworld.la
intercept_liblikwidworld_la_SOURCES = intercept/singleton.c intercept/singleton.h intercept/next.c \
	$(OPTIONAL_ENTRY_FILES)
intercept_liblikwidworld_la_LIBADD = $(LAUNCH_LIBS) $(BASE_LIBS)
intercept_liblikwidworld_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version \
	-Wl,--version-script=$(srcdir)/intercept/mpi/entries.map
EXTRA_intercept_liblikwidworld_la_DEPENDENCIES = intercept/mpi/entries.map

MPI_WRAPPER_FILES = \
	intercept/mpi/actions.h \
	intercept/mpi/activity.c intercept/mpi/activity.h \
	intercept/mpi/board.c intercept/mpi/board.h \
	intercept/mpi/communicator.c intercept/mpi/communicator.h \
	intercept/mpi/messages.c \
	intercept/mpi/polls.c \
	intercept/mpi/requests.c \
	intercept/mpi/sites.c intercept/mpi/sites.h \
	intercept/mpi/sizes.c \
	intercept/mpi/tally.c intercept/mpi/tally.h \
	intercept/mpi/waits.c intercept/mpi/waits.h \
	intercept/mpi/state.c \
	intercept/mpi/world.c \
	intercept/mpi/wrappers.c

if HAVE_OPENMPI
pkglib_LTLIBRARIES += intercept/libTAU-openmpi.la
endif
intercept_libTAU_openmpi_la_SOURCES = $(MPI_WRAPPER_FILES)
intercept_libTAU_openmpi_la_CFLAGS = $(AM_CFLAGS) -fexceptions -fno-plt $(OPENMPI_CFLAGS)
intercept_libTAU_openmpi_la_LIBADD = $(RUNTIME_LIBS)
intercept_libTAU_openmpi_la_LDFLAGS = $(PRELOAD_LDFLAGS)

if HAVE_MPICH
pkglib_LTLIBRARIES += intercept/libTAU-mpich.la
endif
intercept_libTAU_mpich_la_SOURCES = $(MPI_WRAPPER_FILES)
intercept_libTAU_mpich_la_CFLAGS = $(AM_CFLAGS) -fexceptions -fno-plt $(MPICH_CFLAGS)
intercept_libTAU_mpich_la_LIBADD = $(RUNTIME_LIBS)
intercept_libTAU_mpich_la_LDFLAGS = $(PRELOAD_LDFLAGS)
