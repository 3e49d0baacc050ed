bin_PROGRAMS += bin/tau_pin
bin_tau_pin_SOURCES = profile/command/tau_pin.c \
	profile/pin/inside.c profile/pin/inside.h \
	profile/pin/output.c profile/pin/output.h
bin_tau_pin_LDADD = $(TAU_SETTINGS_LIBS) $(PROBES_LIBS) $(BASE_LIBS)
