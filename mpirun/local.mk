noinst_LTLIBRARIES += mpirun/libmpirun.la
mpirun_libmpirun_la_SOURCES = \
	mpirun/gather/arena.c mpirun/gather/arena.h \
	mpirun/gather/contact.c mpirun/gather/contact.h \
	mpirun/gather/folder.c mpirun/gather/folder.h \
	mpirun/gather/merge.c mpirun/gather/merge.h \
	mpirun/gather/receiver.c mpirun/gather/receiver.h \
	mpirun/gather/sender.c mpirun/gather/sender.h \
	mpirun/job.c mpirun/job.h \
	mpirun/launch/adapter.h \
	mpirun/launch/call.c mpirun/launch/call.h \
	mpirun/launch/hydra.c \
	mpirun/launch/launcher.c mpirun/launch/launcher.h \
	mpirun/launch/openmpi.c \
	mpirun/launch/slurm.c \
	mpirun/plan/batch.c mpirun/plan/batch.h \
	mpirun/plan/hostfile.c mpirun/plan/hostfile.h \
	mpirun/plan/hosts.c mpirun/plan/hosts.h \
	mpirun/plan/layout.c mpirun/plan/layout.h \
	mpirun/plan/pattern.c mpirun/plan/pattern.h \
	mpirun/plan/share.c mpirun/plan/share.h \
	mpirun/planner.c mpirun/planner.h \
	mpirun/rank/check.c mpirun/rank/check.h \
	mpirun/rank/probe.c mpirun/rank/probe.h \
	mpirun/rank/rank.c mpirun/rank/rank.h \
	mpirun/rank/role.c mpirun/rank/role.h \
	mpirun/request.c mpirun/request.h \
	mpirun/words.c mpirun/words.h

MPIRUN_LIBS = mpirun/libmpirun.la $(PERFCTR_TOOL_LIBS) -lpthread

bin_PROGRAMS += bin/likwid-mpirun
bin_likwid_mpirun_SOURCES = mpirun/likwid-mpirun.c
bin_likwid_mpirun_LDADD = $(MPIRUN_LIBS) $(BASE_LIBS)
