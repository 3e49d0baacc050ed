# What likwid-report and paraprof are made of, beyond the tables that all commands share.
noinst_LTLIBRARIES += report/html/libpage.la
report_html_libpage_la_SOURCES = \
	report/command/ceilings.c report/command/ceilings.h \
	report/command/folding.c report/command/folding.h \
	report/command/inputs.c report/command/inputs.h \
	report/command/progress.c report/command/progress.h \
	report/command/request.c report/command/request.h \
	report/command/runs.c report/command/runs.h \
	report/command/sides.c report/command/sides.h \
	report/compare/change.c report/compare/change.h \
	report/compare/comparison.c report/compare/comparison.h \
	report/compare/gate.c report/compare/gate.h \
	report/compare/table.c report/compare/table.h \
	report/digest/calltree.c report/digest/calltree.h \
	report/digest/curves.c report/digest/curves.h \
	report/digest/digest.c report/digest/digest.h \
	report/digest/export.c report/digest/export.h \
	report/digest/figures.c report/digest/figures.h \
	report/digest/fragments.c report/digest/fragments.h \
	report/digest/ledger.c report/digest/ledger.h \
	report/digest/lineup.c report/digest/lineup.h \
	report/digest/presence.c report/digest/presence.h \
	report/digest/remarks.c report/digest/remarks.h \
	report/digest/traffic.c report/digest/traffic.h \
	report/html/description.c report/html/description.h \
	report/html/measurements.c report/html/measurements.h \
	report/html/page.c report/html/page.h \
	report/html/program.c report/html/program.h \
	report/html/selection.c report/html/selection.h \
	report/html/series.c report/html/series.h \
	report/html/sources.c report/html/sources.h

PAGE_LIBS = report/html/libpage.la $(REPORT_LIBS) $(INPUT_LIBS) $(SYMBOLS_LIBS) \
	$(TOPOLOGY_LIBS) $(BASE_LIBS) -lpthread

bin_PROGRAMS += bin/likwid-report bin/paraprof
bin_likwid_report_SOURCES = report/command/likwid-report.c
bin_likwid_report_LDADD = $(PAGE_LIBS)
bin_paraprof_SOURCES = report/command/paraprof.c
bin_paraprof_LDADD = $(PAGE_LIBS)

# The page's modules, each after those that it imports. Joined without their imports and exports
# they are one script, so the build needs no JavaScript tools, and top-level names must all differ.
PAGE_MODULES = \
	report/html/page/model/data.js \
	report/html/page/model/series.js \
	report/html/page/model/entries.js \
	report/html/page/model/places.js \
	report/html/page/model/names.js \
	report/html/page/model/routines.js \
	report/html/page/model/state.js \
	report/html/page/model/address.js \
	report/html/page/model/frames.js \
	report/html/page/model/intensity.js \
	report/html/page/model/tokens.js \
	report/html/page/widgets/format.js \
	report/html/page/widgets/dom.js \
	report/html/page/widgets/tooltip.js \
	report/html/page/widgets/name.js \
	report/html/page/widgets/controls.js \
	report/html/page/widgets/table.js \
	report/html/page/widgets/chart.js \
	report/html/page/widgets/labels.js \
	report/html/page/widgets/remarks.js \
	report/html/page/widgets/heat.js \
	report/html/page/widgets/spread.js \
	report/html/page/views/balance.js \
	report/html/page/views/calls.js \
	report/html/page/views/comparison.js \
	report/html/page/views/flame.js \
	report/html/page/views/messages.js \
	report/html/page/views/sampled.js \
	report/html/page/views/overview.js \
	report/html/page/views/profile.js \
	report/html/page/views/roofline.js \
	report/html/page/views/loops.js \
	report/html/page/views/source.js \
	report/html/page/views/scaling.js \
	report/html/page/views/timeline.js \
	report/html/page/views/topology.js \
	report/html/page/views/verdict.js \
	report/html/page/views/waits.js \
	report/html/page/position.js \
	report/html/page/main.js

report/html/script.js: $(PAGE_MODULES)
	$(AM_V_GEN)$(MKDIR_P) report/html && (cd $(srcdir) && \
		$(SED) -e '/^import .*;$$/d' -e '/^import /,/;$$/d' -e 's/^export //' $(PAGE_MODULES)) \
		>$@.new && mv $@.new $@

reportpagedir = $(datadir)/likwid/report
reportpage_DATA = report/html/script.js
dist_reportpage_DATA = report/html/page/style.css
CLEANFILES += report/html/script.js
EXTRA_DIST += $(PAGE_MODULES) report/html/page/data.d.ts report/html/page/eslint.config.js \
	report/html/page/tsconfig.json package.json package-lock.json .npmrc
