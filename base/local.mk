noinst_LTLIBRARIES += base/libbase.la
base_libbase_la_SOURCES = \
	base/array.c base/array.h \
	base/clock.h \
	base/command.c base/command.h \
	base/descriptors.h \
	base/environ.c base/environ.h \
	base/error.c base/error.h \
	base/escape.c base/escape.h \
	base/family.c base/family.h \
	base/folder.c base/folder.h \
	base/host.c base/host.h \
	base/install.c base/install.h \
	base/job.c base/job.h \
	base/json.c base/json.h \
	base/kernel.h \
	base/keyed.h \
	base/keyset.c base/keyset.h \
	base/map.c base/map.h \
	base/number.c base/number.h \
	base/options.c base/options.h \
	base/output.c base/output.h \
	base/secrets.c base/secrets.h \
	base/site.c base/site.h \
	base/strlist.c base/strlist.h \
	base/sysfs.c base/sysfs.h \
	base/table.c base/table.h \
	base/text.c base/text.h \
	base/textfile.c base/textfile.h \
	base/wildcard.c base/wildcard.h

# FOLDER_LIBS is what a user of that folder links: its library, then what that one needs.
BASE_LIBS = base/libbase.la
