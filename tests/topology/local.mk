UNIT_TESTS += tests/topology/unit
tests_topology_unit_SOURCES = tests/topology/test_expression.c tests/topology/test_properties.c
tests_topology_unit_LDADD = $(TOPOLOGY_LIBS) $(BASE_LIBS) $(UNIT_LIBS)

COMMAND_TESTS += tests/topology/file.bats tests/topology/topology.bats
EXTRA_DIST += tests/topology/benchmark tests/topology/irregular.xml
