COMMAND_TESTS += tests/markerapi/counts.bats tests/markerapi/declared.bats \
	tests/markerapi/interfaces.bats tests/markerapi/records.bats tests/markerapi/runs.bats \
	tests/markerapi/shared.bats tests/markerapi/variables.bats
LAB_TESTS += tests/markerapi/arm.lab.bats tests/markerapi/relink.lab.bats
LINT_CPPFLAGS += -I$(srcdir)/markerapi
EXTRA_DIST += tests/markerapi/benchmark tests/markerapi/format-1 tests/markerapi/format-2 \
	tests/markerapi/markers.bash tests/markerapi/programs
