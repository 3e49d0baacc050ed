noinst_LTLIBRARIES += topology/libtopology.la
topology_libtopology_la_SOURCES = \
	topology/binding.c topology/binding.h \
	topology/cpu_model.c topology/cpu_model.h \
	topology/cpulist.c topology/cpulist.h \
	topology/expression.c topology/expression.h \
	topology/import/cpus.c \
	topology/import/devices.c \
	topology/import/import.h topology/import/release.h \
	topology/import/memory.c \
	topology/load.c topology/load.h \
	topology/readings.c topology/readings.h \
	topology/selection.c topology/selection.h \
	topology/topology.c topology/topology.h

TOPOLOGY_LIBS = topology/libtopology.la $(HWLOC_LIBS)

bin_PROGRAMS += bin/likwid-topology
bin_likwid_topology_SOURCES = \
	topology/likwid-topology.c \
	topology/view/cpu_run.c topology/view/cpu_run.h \
	topology/view/csv.c \
	topology/view/drawing.c \
	topology/view/fact_list.c topology/view/fact_list.h \
	topology/view/facts.c topology/view/facts.h \
	topology/view/figures.c topology/view/figures.h \
	topology/view/json.c \
	topology/view/svg.c \
	topology/view/text.c \
	topology/view/view.h \
	topology/view/xml.c
bin_likwid_topology_LDADD = $(TOPOLOGY_LIBS) $(BASE_LIBS)

bin_PROGRAMS += bin/likwid-genTopoCfg
bin_likwid_genTopoCfg_SOURCES = topology/likwid-genTopoCfg.c
bin_likwid_genTopoCfg_LDADD = $(TOPOLOGY_LIBS) $(BASE_LIBS)
