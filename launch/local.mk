noinst_LTLIBRARIES += launch/liblaunch.la
launch_liblaunch_la_SOURCES = \
	launch/analyst.h \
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

# A run's identity. RESULT_LIBS has it, so it stands apart from the rest.
noinst_LTLIBRARIES += launch/librun.la
launch_librun_la_SOURCES = \
	launch/lineage.c launch/lineage.h \
	launch/roster.c launch/roster.h \
	launch/roster_files.c launch/roster_files.h \
	launch/run_id.c launch/run_id.h \
	launch/shelf.c launch/shelf.h

RUN_LIBS = launch/librun.la
