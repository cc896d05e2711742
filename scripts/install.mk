# make install, make uninstall  honour PREFIX and DESTDIR, and the folders below
# make dist                     $(BUILD)/tensq-$(VERSION).tar.gz, the files of the last commit
# make wheel, make deb          packages in $(BUILD)/packages; see scripts/package
# The manual page and the completions are committed, so that installing runs neither Python nor
# tensq, which may have been built for another machine.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
# The binary finds its plug-ins only here.
INSTALLED_PLUGINS = $(BINDIR)/../lib/tensq
MANDIR ?= $(PREFIX)/share/man
BASH_COMPLETIONS ?= $(PREFIX)/share/bash-completion/completions
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions
FISH_COMPLETIONS ?= $(PREFIX)/share/fish/vendor_completions.d

# Calls the function $(1) with the source, the destination and the mode of each file.
define each_installed
$(call $(1),$(BUILD)/tensq,$(BINDIR)/tensq,755)
$(call $(1),man/tensq.1,$(MANDIR)/man1/tensq.1,644)
$(call $(1),completions/tensq.bash,$(BASH_COMPLETIONS)/tensq,644)
$(call $(1),completions/tensq.zsh,$(ZSH_COMPLETIONS)/_tensq,644)
$(call $(1),completions/tensq.fish,$(FISH_COMPLETIONS)/tensq.fish,644)
endef
install_file = install -D -m $(3) "$(1)" "$(DESTDIR)$(2)"
remove_file = rm -f "$(DESTDIR)$(2)"

.PHONY: install uninstall dist wheel deb loaded-libraries

install: $(BUILD)/tensq
	$(call each_installed,install_file)
	rm -rf "$(DESTDIR)$(INSTALLED_PLUGINS)"
	for file in $(PLUGINS:%=%.so) $(if $(filter duckdb,$(PLUGINS)),$$(cd $(PLUGIN_FOLDER) && echo libraries/*)); do \
	    install -D -m 644 "$(PLUGIN_FOLDER)/$$file" "$(DESTDIR)$(INSTALLED_PLUGINS)/$$file" || exit; \
	done

uninstall:
	$(call each_installed,remove_file)
	rm -rf "$(DESTDIR)$(INSTALLED_PLUGINS)"

# Git takes the times from the commit, and gzip -n stores none. Naming .git keeps git from finding
# some repository around an unpacked archive.
dist:
	@mkdir -p $(BUILD)
	git --git-dir=.git -c tar.umask=022 -c core.autocrlf=false archive \
	    --prefix=tensq-$(VERSION)/ -o $(BUILD)/tensq-$(VERSION).tar HEAD
	gzip -9 -n -f $(BUILD)/tensq-$(VERSION).tar

wheel:
	+scripts/package/wheel $(BUILD)

# Debian has no DuckDB to recommend.
deb: $(BUILD)/tensq
	rm -rf $(BUILD)/deb
	$(MAKE) install -o $< DESTDIR=$(BUILD)/deb/debian/tensq PREFIX=/usr \
	    PLUGINS='$(filter-out duckdb,$(PLUGINS))' ZSH_COMPLETIONS=/usr/share/zsh/vendor-completions
	scripts/package/deb $(BUILD) $(VERSION) $(LOADED_LIBRARIES)

LOADED_LIBRARIES = $(LIBZIP_SONAME) $(PCRE2_SONAME) $(LIBCRYPTO_SONAME) $(LIBEDIT_SONAME)
loaded-libraries:
	@echo $(LOADED_LIBRARIES)
