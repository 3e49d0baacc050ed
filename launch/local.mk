noinst_LTLIBRARIES += launch/liblaunch.la
launch_liblaunch_la_SOURCES = \
	launch/capture.c launch/capture.h \
	launch/child.c launch/child.h \
	launch/executable.c launch/executable.h \
	launch/helper.c launch/helper.h \
	launch/keeper.c launch/keeper.h \
	launch/launch.c launch/launch.h \
	launch/line.c launch/line.h \
	launch/mpi.c launch/mpi.h \
	launch/rank.h \
	launch/witness.c launch/witness.h

LAUNCH_LIBS = launch/liblaunch.la
