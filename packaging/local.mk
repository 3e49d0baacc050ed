# Man pages, shell completion and the environment module. ./dev package uses packaging/debian.
COMMANDS = $(notdir $(bin_PROGRAMS))

# A page is its command's own help, so the two cannot differ. A cross build cannot ask for that.
if CAN_RUN_PROGRAMS
man1_MANS = $(COMMANDS:%=man/%.1)
endif
man/%.1: bin/% packaging/manpage.awk
	$(AM_V_GEN)$(MKDIR_P) man && $< --help >$@.txt && \
	$(AWK) -f $(srcdir)/packaging/manpage.awk -v name='$*' -v release='$(PACKAGE_STRING)' \
		-v manual='$(docdir)' -v commands='$(COMMANDS)' $@.txt >$@ && rm $@.txt

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = packaging/corescope.bash

# bash-completion loads the file that has the command's name.
INSTALL_HOOKS += install-completion
UNINSTALL_HOOKS += uninstall-completion
.PHONY: install-completion uninstall-completion
install-completion:
	cd '$(DESTDIR)$(completiondir)' && for name in $(COMMANDS); do \
		ln -sf corescope.bash $$name || exit; done
uninstall-completion:
	for name in $(COMMANDS); do rm -f '$(DESTDIR)$(completiondir)'/$$name; done

modulefiledir = $(datadir)/modulefiles/$(PACKAGE)
modulefile_DATA = packaging/$(VERSION)
packaging/$(VERSION): packaging/modulefile.in config.h
	$(AM_V_GEN)$(MKDIR_P) packaging && \
	sed -e 's|[@]VERSION@|$(VERSION)|' -e 's|[@]bindir@|$(bindir)|' \
		-e "s|[@]MODULE_TO_BIN@|$$(realpath -ms --relative-to='$(modulefiledir)' '$(bindir)')|" \
		-e 's|[@]BIN_TO_LIB@|$(BIN_TO_LIB)|' -e 's|[@]BIN_TO_INCLUDE@|$(BIN_TO_INCLUDE)|' \
		-e 's|[@]BIN_TO_DATA@|$(BIN_TO_DATA)|' $(srcdir)/packaging/modulefile.in >$@

slurmdir = $(datadir)/likwid/slurm
dist_slurm_SCRIPTS = packaging/slurm/counter-access

dist_doc_DATA = README.md CHANGELOG.md LICENSE
manualdir = $(docdir)/docs
manual_DATA = $(wildcard $(srcdir)/docs/*.md $(srcdir)/docs/*.png)

CLEANFILES += $(man1_MANS) $(modulefile_DATA)
EXTRA_DIST += packaging/manpage.awk packaging/modulefile.in packaging/debian packaging/rpm \
	packaging/spack
