noinst_LTLIBRARIES += symbols/libloaded.la symbols/libsymbols.la
symbols_libloaded_la_SOURCES = symbols/loaded.c symbols/loaded.h

symbols_libsymbols_la_CPPFLAGS = $(AM_CPPFLAGS) $(LIBDW_CFLAGS) $(LIBIBERTY_CFLAGS)
symbols_libsymbols_la_SOURCES = \
	symbols/callgraph.h \
	symbols/code/arm.c symbols/code/arm_work.c symbols/code/arm_work.h \
	symbols/code/flow.c symbols/code/flow.h \
	symbols/code/instruction.h \
	symbols/demangle.c symbols/demangle.h \
	symbols/inlines.h \
	symbols/loops.h \
	symbols/object.h \
	symbols/origin.c symbols/origin.h \
	symbols/outlined.h \
	symbols/resolver.c symbols/resolver.h \
	symbols/unwind.h
if HAVE_LIBDW
symbols_libsymbols_la_SOURCES += \
	symbols/branches.c symbols/branches.h \
	symbols/callgraph.c \
	symbols/compressed.c symbols/compressed.h \
	symbols/debugging.c symbols/debugging.h \
	symbols/inlines.c \
	symbols/loops.c \
	symbols/object.c symbols/object_private.h \
	symbols/optimisation.c symbols/optimisation.h \
	symbols/outlined.c \
	symbols/scopes.c symbols/scopes.h \
	symbols/unwind.c
else
symbols_libsymbols_la_SOURCES += symbols/without_libdw.c
endif
if HAVE_ZYDIS
symbols_libsymbols_la_SOURCES += symbols/code/x86.c
else
symbols_libsymbols_la_SOURCES += symbols/code/without_zydis.c
endif

LOADED_LIBS = symbols/libloaded.la
SYMBOLS_LIBS = symbols/libsymbols.la $(LOADED_LIBS) $(LIBDW_LIBS) $(LIBIBERTY_LIBS) -ldl
