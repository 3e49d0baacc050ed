COMMAND_TESTS += tests/perfctr/wrapper.bats tests/perfctr/modes.bats tests/perfctr/output.bats \
	tests/perfctr/units.bats tests/perfctr/powermeter.bats tests/perfctr/perfscope.bats
LAB_TESTS += tests/perfctr/pmu.lab.bats tests/perfctr/screen.lab.bats \
	tests/perfctr/sockets.lab.bats tests/perfctr/x86.lab.bats
EXTRA_DIST += tests/perfctr/benchmark tests/perfctr/machine.bash tests/perfctr/perfctr.bash \
	tests/perfctr/programs tests/perfctr/x86.bash
