bin_PROGRAMS += bin/tau_python
bin_tau_python_SOURCES = profile/python/tau_python.c
bin_tau_python_LDADD = $(EXEC_OPTIONS_LIBS) $(BASE_LIBS)

pkglib_LTLIBRARIES += profile/python/libTAU-python.la
profile_python_libTAU_python_la_SOURCES = profile/python/hook.c
profile_python_libTAU_python_la_LIBADD = profile/libTAU.la markerapi/liblikwid.la $(BASE_LIBS)
profile_python_libTAU_python_la_LDFLAGS = $(PRELOAD_LDFLAGS)

pythonrunnerdir = $(pkglibdir)
dist_pythonrunner_DATA = profile/python/tau_python.py
