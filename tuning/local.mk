noinst_LTLIBRARIES += tuning/libtuning.la
tuning_libtuning_la_SOURCES = \
	tuning/change.c tuning/change.h \
	tuning/cpufreq.c tuning/cpufreq.h \
	tuning/features.c tuning/features.h \
	tuning/knob.c tuning/knob.h \
	tuning/temperature.c tuning/temperature.h \
	tuning/uncore.c tuning/uncore.h

# It needs TOPOLOGY_LIBS and BASE_LIBS after it, which all its users have.
TUNING_LIBS = tuning/libtuning.la

bin_PROGRAMS += bin/likwid-features bin/likwid-setFrequencies
bin_likwid_features_SOURCES = tuning/likwid-features.c
bin_likwid_features_LDADD = $(TUNING_LIBS) $(TOPOLOGY_LIBS) $(BASE_LIBS)
bin_likwid_setFrequencies_SOURCES = tuning/likwid-setFrequencies.c
bin_likwid_setFrequencies_LDADD = $(TUNING_LIBS) $(TOPOLOGY_LIBS) $(BASE_LIBS)
