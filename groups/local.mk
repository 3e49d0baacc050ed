likwiddatadir = $(datadir)/likwid
dist_likwiddata_DATA = groups/cpu-models.txt

vendornamesdir = $(likwiddatadir)/events/vendor
dist_vendornames_DATA = $(wildcard $(srcdir)/groups/vendor/*.txt)
spellingsdir = $(likwiddatadir)/events/spellings
dist_spellings_DATA = $(wildcard $(srcdir)/groups/spellings/*.txt)

# Each architecture of the map gets a folder of plain LIKWID group files, and its event table.
GROUP_FILES = $(wildcard $(srcdir)/groups/*/events.txt $(srcdir)/groups/*/*.group \
	$(srcdir)/groups/*/*.part)
GROUP_NAMES = $(sort $(basename $(notdir $(filter %.group,$(GROUP_FILES)))))
GROUP_AWK_FILES = groups/architecture.awk groups/group.awk

perfgroups.stamp: groups/cpu-models.txt $(GROUP_AWK_FILES) $(GROUP_FILES)
	$(AM_V_GEN)rm -rf perfgroups && \
	for name in $$($(AWK) '/^[A-Z]/ && !seen[$$2]++ { print $$2 }' \
			$(srcdir)/groups/cpu-models.txt); do \
		$(MKDIR_P) perfgroups/$$name && \
		$(AWK) $(GROUP_AWK_FILES:%=-f $(srcdir)/%) -v source=$(srcdir)/groups \
			-v architecture=$$name -v output=perfgroups/$$name $(GROUP_NAMES) || exit; \
	done
	@touch $@

.PHONY: install-groups uninstall-groups
install-groups: perfgroups.stamp
	for folder in perfgroups/*; do \
		$(MKDIR_P) "$(DESTDIR)$(likwiddatadir)/$$folder" && \
		$(INSTALL_DATA) $$folder/* "$(DESTDIR)$(likwiddatadir)/$$folder" || exit; \
	done

uninstall-groups: perfgroups.stamp
	files=$$(echo perfgroups/*/*) && cd "$(DESTDIR)$(likwiddatadir)" && rm -f $$files

mostlyclean-local:
	rm -rf perfgroups perfgroups.stamp

BUILT_SOURCES += perfgroups.stamp
INSTALL_HOOKS += install-groups
UNINSTALL_HOOKS += uninstall-groups
HOOK_INSTALLED_FILES += perfgroups.stamp
EXTRA_DIST += $(GROUP_AWK_FILES) $(GROUP_FILES)
