noinst_LTLIBRARIES += profile/libselect.la profile/libwrapper.la profile/libreduce.la

profile_libselect_la_SOURCES = \
	profile/select/selection.c profile/select/selection.h \
	profile/select/timer_name.h

# The compiler wrappers are programs, in spite of their names: no shell sees their arguments.
bin_PROGRAMS += bin/tau_cc.sh bin/tau_cxx.sh bin/tau_f90.sh bin/tau_f77.sh \
	bin/tau_compiler.sh bin/tau_selectfile
profile_libwrapper_la_SOURCES = \
	profile/wrapper/build.c profile/wrapper/build.h \
	profile/wrapper/compiler.c profile/wrapper/compiler.h \
	profile/wrapper/headers.c profile/wrapper/headers.h \
	profile/wrapper/invocation.c profile/wrapper/invocation.h \
	profile/wrapper/prune.c profile/wrapper/prune.h \
	profile/wrapper/support.c profile/wrapper/support.h \
	profile/wrapper/tags.h
WRAPPER_LIBS = profile/libwrapper.la profile/libselect.la $(LAUNCH_LIBS) $(SYMBOLS_LIBS)
LINT_CPPFLAGS += -DLANGUAGE=LANGUAGE_CC
bin_tau_cc_sh_SOURCES = profile/command/wrapper.c
bin_tau_cc_sh_CPPFLAGS = $(AM_CPPFLAGS) -DLANGUAGE=LANGUAGE_CC
bin_tau_cc_sh_LDADD = $(WRAPPER_LIBS) $(BASE_LIBS)
bin_tau_cxx_sh_SOURCES = profile/command/wrapper.c
bin_tau_cxx_sh_CPPFLAGS = $(AM_CPPFLAGS) -DLANGUAGE=LANGUAGE_CXX
bin_tau_cxx_sh_LDADD = $(WRAPPER_LIBS) $(BASE_LIBS)
bin_tau_f90_sh_SOURCES = profile/command/wrapper.c
bin_tau_f90_sh_CPPFLAGS = $(AM_CPPFLAGS) -DLANGUAGE=LANGUAGE_F90
bin_tau_f90_sh_LDADD = $(WRAPPER_LIBS) $(BASE_LIBS)
bin_tau_f77_sh_SOURCES = profile/command/wrapper.c
bin_tau_f77_sh_CPPFLAGS = $(AM_CPPFLAGS) -DLANGUAGE=LANGUAGE_F77
bin_tau_f77_sh_LDADD = $(WRAPPER_LIBS) $(BASE_LIBS)
bin_tau_compiler_sh_SOURCES = profile/command/wrapper.c
bin_tau_compiler_sh_CPPFLAGS = $(AM_CPPFLAGS) -DLANGUAGE=LANGUAGE_ANY
bin_tau_compiler_sh_LDADD = $(WRAPPER_LIBS) $(BASE_LIBS)
bin_tau_selectfile_SOURCES = profile/command/tau_selectfile.c
bin_tau_selectfile_LDADD = profile/libselect.la $(BASE_LIBS)

taumakefiledir = $(libdir)
taumakefile_DATA = profile/Makefile.tau-pthread profile/Makefile.tau-openmp \
	profile/Makefile.tau-mpi-pthread profile/Makefile.tau-mpi-openmp \
	profile/Makefile.tau-phase-pthread profile/Makefile.tau-phase-mpi-pthread \
	profile/Makefile.tau-param-mpi-pthread
$(taumakefile_DATA): profile/Makefile.tau.in
	$(AM_V_GEN)$(MKDIR_P) profile && \
	sed 's|[@]LIB_TO_BIN@|$(LIB_TO_BIN)|' $(srcdir)/profile/Makefile.tau.in >$@
CLEANFILES += $(taumakefile_DATA)
EXTRA_DIST += profile/Makefile.tau.in

bin_PROGRAMS += bin/tau_reduce
profile_libreduce_la_SOURCES = \
	profile/reduce/dump.c profile/reduce/dump.h \
	profile/reduce/rules.c profile/reduce/rules.h
bin_tau_reduce_SOURCES = profile/command/tau_reduce.c
bin_tau_reduce_LDADD = profile/libreduce.la $(BASE_LIBS)

include_HEADERS += profile/api/TAU.h
tauincludedir = $(includedir)/Profile
tauinclude_HEADERS = profile/api/Profile/Profiler.h profile/api/Profile/TauAPI.h \
	profile/api/Profile/TauCppAPI.h profile/api/Profile/TauMapping.h \
	profile/api/Profile/TauPluginTypes.h

noinst_LTLIBRARIES += profile/liboutput.la
profile_liboutput_la_SOURCES = \
	profile/output/metrics.c profile/output/metrics.h \
	profile/output/profile.c profile/output/profile.h \
	profile/output/publish.c profile/output/publish.h \
	profile/output/xml.c profile/output/xml.h
PROFILE_OUTPUT_LIBS = profile/liboutput.la $(FINDINGS_LIBS) $(TAU_RUN_LIBS)

bin_PROGRAMS += bin/tau_recover
bin_tau_recover_SOURCES = profile/command/tau_recover.c
bin_tau_recover_LDADD = $(PROFILE_OUTPUT_LIBS) $(BASE_LIBS)

writerdir = $(pkglibdir)
writer_PROGRAMS = profile/tau_writer
profile_tau_writer_SOURCES = profile/command/tau_writer.c
profile_tau_writer_LDADD = $(PROFILE_OUTPUT_LIBS) $(BASE_LIBS)

lib_LTLIBRARIES += profile/libTAU.la
profile_libTAU_la_SOURCES = \
	profile/api/annotations.c \
	profile/api/dumps.c \
	profile/api/fortran.c \
	profile/api/lookup.c profile/api/lookup.h \
	profile/api/queries.c \
	profile/api/statistics.c \
	profile/api/structures.c \
	profile/api/switches.c \
	profile/api/timers.c \
	profile/library/build_marks.h \
	profile/library/calibration.c profile/library/calibration.h \
	profile/library/filter.c profile/library/filter.h \
	profile/library/frame_hooks.c \
	profile/library/frames.c profile/library/frames.h \
	profile/library/hooks.c profile/library/hooks.h \
	profile/library/life.c profile/library/life.h \
	profile/library/loading.c \
	profile/library/metadata.c profile/library/metadata.h \
	profile/library/routines.c profile/library/routines.h \
	profile/library/registers.c profile/library/registers.h \
	profile/library/writing.c profile/library/writing.h \
	$(RUNTIME_PROFILER_SOURCES) $(RANGES_SOURCES) $(SAMPLER_SOURCES) $(TRACER_SOURCES)
profile_libTAU_la_LIBADD = markerapi/liblikwid.la profile/libselect.la \
	$(TAU_SETTINGS_LIBS) $(BASE_LIBS)
# It stays loaded once a plug-in has brought it in, since it handles signals and writes at exit.
profile_libTAU_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0 -Wl,-z,now -Wl,-z,nodelete \
	-Wl,-Bsymbolic-functions -Wl,--version-script=$(srcdir)/profile/libTAU.map \
	-Wl,--exclude-libs,libiberty.a \
	-Wl,-rpath,'$$ORIGIN'
EXTRA_profile_libTAU_la_DEPENDENCIES = profile/libTAU.map
EXTRA_DIST += profile/libTAU.map profile/libTAU.symbols

include profile/settings/local.mk
include profile/exec/local.mk
include profile/pin/local.mk
include profile/python/local.mk
