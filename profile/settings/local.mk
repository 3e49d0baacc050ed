noinst_LTLIBRARIES += profile/settings/libsettings.la
profile_settings_libsettings_la_SOURCES = \
	profile/settings/settings.c profile/settings/settings.h \
	profile/settings/variables.c profile/settings/variables.h
TAU_SETTINGS_LIBS = profile/settings/libsettings.la trace/libformat.la $(PROFILE_OUTPUT_LIBS)
