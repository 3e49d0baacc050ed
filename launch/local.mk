noinst_LTLIBRARIES += launch/liblaunch.la
launch_liblaunch_la_SOURCES = \
	launch/capture.c launch/capture.h \
	launch/child.c launch/child.h \
	launch/launch.c launch/launch.h \
	launch/rank.h \
	launch/witness.c launch/witness.h

LAUNCH_LIBS = launch/liblaunch.la
