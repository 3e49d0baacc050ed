include markerapi/library/local.mk

include_HEADERS += markerapi/likwid-marker.h

lib_LTLIBRARIES += markerapi/liblikwid.la
markerapi_liblikwid_la_SOURCES = \
	markerapi/fortran.c \
	markerapi/marker.c \
	$(RUNTIME_CORE_SOURCES) \
	$(LIBRARY_EXPORT_SOURCES)
# Calls within the library and into libc take no detour, and are bound before any region starts.
markerapi_liblikwid_la_CFLAGS = $(AM_CFLAGS) -fno-plt -fno-semantic-interposition
markerapi_liblikwid_la_LIBADD = $(COUNTERS_LIBS) $(COUNT_LIBS) $(LOADED_LIBS) $(BASE_LIBS) \
	-ldl -lpthread
# No LIKWID has this soname, so the loader cannot give one of those to a program linked against us.
LIKWID_OWN_VERSION = 500
markerapi_liblikwid_la_LDFLAGS = $(AM_LDFLAGS) -version-info $(LIKWID_OWN_VERSION):0:0 \
	-Wl,--version-script=$(srcdir)/markerapi/liblikwid.map \
	-Wl,-Bsymbolic-functions -Wl,-z,now -Wl,-z,nodelete
EXTRA_markerapi_liblikwid_la_DEPENDENCIES = markerapi/liblikwid.map

# Programs that were linked against LIKWID ask for its sonames. ldconfig lists no links, so each
# name is an empty library that needs ours.
LIKWID_OWN_SONAME = liblikwid.so.$(LIKWID_OWN_VERSION)
LIKWID_SONAMES = liblikwid.so.5 liblikwid.so.5.2 liblikwid.so.5.3 liblikwid.so.5.4 liblikwid.so.5.5
LIKWID_STUBS = $(LIKWID_SONAMES:%=markerapi/%)
noinst_DATA = $(LIKWID_STUBS)
CLEANFILES += $(LIKWID_STUBS) markerapi/versions.map

# Programs of 0.1.0 ask liblikwid.so.5 for symbol versions, and the commands preload it. So it is
# also a filter: the loader then searches our library in its place, and not after all others.
$(LIKWID_STUBS): markerapi/versions.map markerapi/liblikwid.la
	$(AM_V_CCLD)case $@ in *.so.5) \
		filter=-Wl,--filter=$(LIKWID_OWN_SONAME),--version-script=markerapi/versions.map ;; \
		*) filter= ;; esac; \
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -fPIC -o $@ -Wl,-soname,$(@F) $$filter -Wl,-rpath,'$$ORIGIN' \
		-Wl,-z,nodelete,--no-as-needed markerapi/.libs/$(LIKWID_OWN_SONAME) -x c /dev/null
markerapi/versions.map: markerapi/liblikwid.map
	$(AM_V_GEN)$(MKDIR_P) markerapi && \
	sed -n 's/^\([A-Z_0-9]*\) {$$/\1 {};/p' $(srcdir)/markerapi/liblikwid.map >$@

# The folder "marker" has all names and nothing else, for the LD_LIBRARY_PATH of a measured program.
# ldconfig would prefer the liblikwid.so.5.0.0 that an earlier installation has left, so that goes.
INSTALL_HOOKS += install-sonames
UNINSTALL_HOOKS += uninstall-sonames
.PHONY: install-sonames uninstall-sonames
install-sonames: $(LIKWID_STUBS)
	$(MKDIR_P) '$(DESTDIR)$(pkglibdir)/marker'
	rm -f '$(DESTDIR)$(libdir)/liblikwid.so.5.0.0'
	for name in $(LIKWID_SONAMES); do rm -f '$(DESTDIR)$(libdir)'/$$name && \
		$(INSTALL_PROGRAM) markerapi/$$name '$(DESTDIR)$(libdir)' || exit; done
	cd '$(DESTDIR)$(pkglibdir)/marker' && \
	for name in liblikwid.so $(LIKWID_OWN_SONAME) $(LIKWID_SONAMES); do \
		ln -sf ../../$(LIKWID_OWN_SONAME) $$name || exit; done
uninstall-sonames:
	rm -rf '$(DESTDIR)$(pkglibdir)/marker'
	for name in $(LIKWID_SONAMES); do rm -f '$(DESTDIR)$(libdir)'/$$name; done

likwidpkgconfigdir = $(libdir)/pkgconfig
likwidpkgconfig_DATA = markerapi/package/likwid.pc
likwidcmakedir = $(libdir)/cmake/likwid
likwidcmake_DATA = markerapi/package/likwid-config.cmake \
	markerapi/package/likwid-config-version.cmake
PACKAGE_FILES = $(likwidpkgconfig_DATA) $(likwidcmake_DATA)
PACKAGE_TEMPLATES = markerapi/package/likwid.pc.in markerapi/package/likwid-config.cmake.in \
	markerapi/package/likwid-config-version.cmake.in
$(PACKAGE_FILES): $(PACKAGE_TEMPLATES) base/command.h config.h
	$(AM_V_GEN)$(MKDIR_P) markerapi/package && \
	version=$$(sed -n 's/^#define INTERFACE_VERSION_[A-Z]* //p' $(srcdir)/base/command.h | \
		paste -sd.) && \
	sed -e "s|[@]INTERFACE_VERSION@|$$version|" -e 's|[@]PACKAGE_VERSION@|$(PACKAGE_VERSION)|' \
		-e 's|[@]SONAME@|$(LIKWID_OWN_SONAME)|' \
		-e 's|[@]LIB_TO_INCLUDE@|$(LIB_TO_BIN)/$(BIN_TO_INCLUDE)|' $(srcdir)/$@.in >$@

fortranmoduledir = $(includedir)
dist_fortranmodule_DATA = markerapi/likwid.f90
if HAVE_FORTRAN
fortranmodule_DATA = markerapi/likwid.mod
endif
markerapi/likwid.mod: markerapi/likwid.f90
	$(AM_V_GEN)$(MKDIR_P) markerapi && cd markerapi && \
	$(FC) $(FCFLAGS) -c -o likwid-module.o '$(abs_srcdir)/markerapi/likwid.f90' && touch likwid.mod

CLEANFILES += $(PACKAGE_FILES) markerapi/likwid.mod markerapi/likwid-module.o
EXTRA_DIST += $(PACKAGE_TEMPLATES) markerapi/liblikwid.map markerapi/liblikwid.symbols

markerexamplesdir = $(docdir)/examples
dist_markerexamples_DATA = examples/CMakeLists.txt examples/heat.c examples/product.f90 \
	examples/scope.cpp examples/threads.c examples/triad.c
