noinst_LTLIBRARIES += profile/exec/liboptions.la
profile_exec_liboptions_la_SOURCES = profile/exec/options.c profile/exec/options.h \
	profile/exec/run.c profile/exec/run.h
EXEC_OPTIONS_LIBS = profile/exec/liboptions.la $(TAU_SETTINGS_LIBS) $(LAUNCH_LIBS)

bin_PROGRAMS += bin/tau_exec
bin_tau_exec_SOURCES = profile/command/tau_exec.c
bin_tau_exec_LDADD = $(EXEC_OPTIONS_LIBS) $(BASE_LIBS)
