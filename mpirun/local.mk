noinst_LTLIBRARIES += mpirun/libmpirun.la
mpirun_libmpirun_la_SOURCES = \
	mpirun/gather/arena.c mpirun/gather/arena.h \
	mpirun/gather/contact.c mpirun/gather/contact.h \
	mpirun/gather/folder.c mpirun/gather/folder.h \
	mpirun/gather/harvest.c mpirun/gather/harvest.h \
	mpirun/gather/merge.c mpirun/gather/merge.h \
	mpirun/gather/raw.c mpirun/gather/raw.h \
	mpirun/gather/remains.c mpirun/gather/remains.h \
	mpirun/gather/roll.c mpirun/gather/roll.h \
	mpirun/gather/receiver.c mpirun/gather/receiver.h \
	mpirun/gather/sender.c mpirun/gather/sender.h \
	mpirun/gather/sink.c mpirun/gather/sink.h \
	mpirun/gather/tree.c mpirun/gather/tree.h \
	mpirun/analysis.c mpirun/analysis.h \
	mpirun/job.c mpirun/job.h \
	mpirun/launcher/adapter.h \
	mpirun/launcher/allocation.c mpirun/launcher/allocation.h \
	mpirun/launcher/call.c mpirun/launcher/call.h \
	mpirun/launcher/hydra.c \
	mpirun/launcher/launcher.c mpirun/launcher/launcher.h \
	mpirun/launcher/openmpi.c \
	mpirun/launcher/pmi.c mpirun/launcher/pmi.h \
	mpirun/launcher/slurm.c \
	mpirun/map/batch.c mpirun/map/batch.h \
	mpirun/map/hostfile.c mpirun/map/hostfile.h \
	mpirun/map/hosts.c mpirun/map/hosts.h \
	mpirun/map/layout.c mpirun/map/layout.h \
	mpirun/map/pattern.c mpirun/map/pattern.h \
	mpirun/map/distribute.c mpirun/map/distribute.h \
	mpirun/job_map.c mpirun/job_map.h \
	mpirun/rank/check.c mpirun/rank/check.h \
	mpirun/rank/delivery.c mpirun/rank/delivery.h \
	mpirun/rank/errand.c mpirun/rank/errand.h \
	mpirun/rank/merger.c mpirun/rank/merger.h \
	mpirun/rank/probe.c mpirun/rank/probe.h \
	mpirun/rank/rank.c mpirun/rank/rank.h \
	mpirun/rank/role.c mpirun/rank/role.h \
	mpirun/rank/world.c mpirun/rank/world.h \
	mpirun/request.c mpirun/request.h \
	mpirun/words.c mpirun/words.h

MPIRUN_LIBS = mpirun/libmpirun.la $(PERFCTR_TOOL_LIBS) -lpthread

bin_PROGRAMS += bin/likwid-mpirun
bin_likwid_mpirun_SOURCES = mpirun/likwid-mpirun.c
bin_likwid_mpirun_LDADD = $(MPIRUN_LIBS) $(BASE_LIBS)
