# One non-recursive build. Each folder lists its own sources in local.mk.
ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) $(HWLOC_CFLAGS) $(CJSON_CFLAGS) $(ARCHIVE_CFLAGS)
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wno-missing-field-initializers $(WERROR) \
	-fno-common -fvisibility=hidden -ffunction-sections -fdata-sections
# A program loads only the libraries that it calls: each adds some tenths of a millisecond to a start.
AM_LDFLAGS = -Wl,--as-needed -Wl,--gc-sections

bin_PROGRAMS =
lib_LTLIBRARIES =
pkglib_LTLIBRARIES =
noinst_LTLIBRARIES =
EXTRA_PROGRAMS =
include_HEADERS =
BUILT_SOURCES =
CLEANFILES = $(EXTRA_PROGRAMS)
LINT_CPPFLAGS =
EXTRA_DIST = LICENSE dev .ci .clang-format .clang-tidy docs tools

# What a folder's own rules add to the standard targets.
INSTALL_HOOKS =
UNINSTALL_HOOKS =
install-data-hook: $(INSTALL_HOOKS)
uninstall-hook: $(UNINSTALL_HOOKS)

# Files that the hooks install, so that the tests' installed copy follows them.
HOOK_INSTALLED_FILES =

include base/local.mk
include formula/local.mk
include symbols/local.mk
include topology/local.mk
include launch/local.mk
include pin/local.mk
include tuning/local.mk
include result/local.mk
include findings/local.mk
include report/local.mk
include groups/local.mk
include perfctr/local.mk
include runtime/local.mk
include markerapi/local.mk
include sampling/local.mk
include trace/local.mk
include mpirun/local.mk
include bench/local.mk
include profile/local.mk
# After profile/, since make install relinks these libraries against libTAU.
include intercept/local.mk
include analyze/local.mk
include packaging/local.mk
include tests/local.mk

# How tools/lint compiles any C file, tests included.
.PHONY: print-lint-flags
print-lint-flags: $(BUILT_SOURCES)
	@echo -std=gnu11 -I. $(AM_CPPFLAGS) $(LINT_CPPFLAGS)
