COMMAND_TESTS += tests/product/assertions.bats
COMMAND_TESTS += tests/product/commands.bats tests/product/floors.bats tests/product/limits.bats \
	tests/product/module.bats tests/product/secrets.bats
LAB_TESTS += tests/product/manual.lab.bats tests/product/rpm.lab.bats
EXTRA_DIST += tests/product/programs
