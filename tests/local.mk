# Unit tests (Check) link the internal libraries. Command tests (bats) use an installed copy,
# in stage/. Each folder's local.mk adds to UNIT_TESTS, COMMAND_TESTS and LAB_TESTS.
UNIT_TESTS =
COMMAND_TESTS =
LAB_TESTS =

UNIT_LIBS = tests/support/libunit.la $(CHECK_LIBS)

if HAVE_CHECK
check_LTLIBRARIES = tests/support/libunit.la
check_PROGRAMS = $(UNIT_TESTS)
endif
tests_support_libunit_la_SOURCES = tests/support/synthetic.h tests/support/unit.c \
	tests/support/unit.h

TESTS = $(check_PROGRAMS) $(COMMAND_TESTS)
TEST_EXTENSIONS = .bats
BATS_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
BATS_LOG_COMPILER = $(top_srcdir)/tests/support/run-bats
AM_TESTS_ENVIRONMENT = export SOURCE_DIR='$(abs_top_srcdir)' BUILD_DIR='$(abs_top_builddir)' \
	INSTALLED='$(abs_top_builddir)/stage$(prefix)';

check_DATA = stage.stamp
stage.stamp: $(PROGRAMS) $(LTLIBRARIES) $(DATA) $(HEADERS) $(HOOK_INSTALLED_FILES)
	$(AM_V_GEN)rm -rf stage && \
	$(MAKE) $(AM_MAKEFLAGS) install DESTDIR='$(abs_top_builddir)/stage' >stage.log 2>&1 || \
		{ cat stage.log; exit 1; }
	@touch $@

# These boot guests or start a browser; ./dev test prepares what they need.
.PHONY: check-lab
check-lab:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(LAB_TESTS)' TEST_SUITE_LOG=lab-suite.log

CLEANFILES += stage.stamp stage.log lab-suite.log $(LAB_TESTS:.bats=.log) $(LAB_TESTS:.bats=.trs)
clean-local:
	rm -rf stage

EXTRA_DIST += $(COMMAND_TESTS) $(LAB_TESTS) tests/lab tests/.shellcheckrc tests/support/run-bats \
	tests/support/common.bash tests/support/lab.bash tests/support/benchmark.bash

include tests/base/local.mk
include tests/formula/local.mk
include tests/symbols/local.mk
include tests/topology/local.mk
include tests/launch/local.mk
include tests/pin/local.mk
include tests/tuning/local.mk
include tests/result/local.mk
include tests/runs/local.mk
include tests/ranges/local.mk
include tests/findings/local.mk
include tests/analyze/local.mk
include tests/report/local.mk
include tests/html/local.mk
include tests/events/local.mk
include tests/groups/local.mk
include tests/perfctr/local.mk
include tests/markerapi/local.mk
include tests/mpirun/local.mk
include tests/bench/local.mk
include tests/profile/local.mk
include tests/library/local.mk
include tests/loops/local.mk
include tests/exec/local.mk
include tests/waits/local.mk
include tests/openmp/local.mk
include tests/sampling/local.mk
include tests/product/local.mk
include tests/faults/local.mk
include tests/fuzz/local.mk
