# Installing, the source archive and rocks. Included by the Makefile; see docs/install.md.

PREFIX ?= /usr/local

# Each of these is copied from the build to the same place under the prefix. So are the system's LINKS.
PROGRAMS := $(LIBRARY) $(WORKER) $(STAND_IN) $(MODULE) $(COMMAND)
HEADERS := $(addprefix $(BUILD)/,$(shell find include -name '*.h' -o -name '*.def'))
PKG_CONFIGS := $(BUILD)/lib/pkgconfig/switchcl.pc $(BUILD)/lib/pkgconfig/switchcl-opencl.pc
MANUAL := $(BUILD)/share/man/man1/switchcl.1
TEXTS := $(SCRIPTS) $(HEADERS) $(PKG_CONFIGS) $(MANUAL) $(ICD_FILE) $(IMPORT_LIBRARY)
OWN_FOLDERS := include/switchcl lib/switchcl $(addsuffix /lua/$(LUA_VERSION)/switchcl,lib share)
relative = $(patsubst $(BUILD)/%,%,$(1))

.PHONY: install uninstall dist rock install-rock
# So that `sudo make install` after `make` leaves nothing of root's in the build.
all: $(TEXTS)

$(BUILD)/include/%: include/%
	@install -D -m 644 $< $@

WITH_VERSION = mkdir -p $(@D) && sed 's/@VERSION@/$(VERSION)/' $< > $@
$(BUILD)/lib/pkgconfig/%.pc: src/install/%.pc.in include/switchcl/base.h
	@$(WITH_VERSION)

$(MANUAL): docs/switchcl.1 include/switchcl/base.h
	@$(WITH_VERSION)

# A folder's name reaches the shell as a variable, so that it may hold any character. Only bash
# expands the ~ in PREFIX=~/.local.
install uninstall: export DESTINATION = $(DESTDIR)$(PREFIX)
FIND_TOP = set -e; umask 022; top=$$DESTINATION; \
  case $$top in '~' | '~/'*) top=$$HOME$${top\#?} ;; esac

install: all
	@$(FIND_TOP); \
	for file in $(call relative,$(PROGRAMS)); do \
	  install -D -m 755 $(BUILD)/$$file "$$top/$$file"; done; \
	for file in $(call relative,$(TEXTS)); do install -D -m 644 $(BUILD)/$$file "$$top/$$file"; done; \
	for file in $(call relative,$(LINKS)); do ln -sfn $$(readlink $(BUILD)/$$file) "$$top/$$file"; done; \
	printf 'Installed switchcl %s in %s\n' $(VERSION) "$$top"

# The rest stays for as long as the module of another Lua needs it.
uninstall:
	@$(FIND_TOP); \
	for file in $(call relative,$(MODULE) $(SCRIPTS)); do rm -f "$$top/$$file"; done; \
	set -- "$$top"/lib/lua/*/switchcl/$(notdir $(MODULE)); [ -e "$$1" ] || \
	  for file in $(call relative,$(PROGRAMS) $(TEXTS) $(LINKS)); do rm -f "$$top/$$file"; done; \
	for folder in $(OWN_FOLDERS); do \
	  [ ! -d "$$top/$$folder" ] || (cd "$$top" && find $$folder -type d -empty -delete); done

RELEASE := switchcl-$(VERSION)
TARBALL := $(BUILD)/dist/$(RELEASE).tar.gz
ROCKSPEC := $(RELEASE)-1.rockspec
SOURCES := LICENSE Makefile README.md $(ROCKSPEC) docs examples include lua spec src \
  .busted .ci .clang-format .clang-tidy .gitattributes .gitignore .luacheckrc .luarc.json

dist:
	@mkdir -p $(BUILD)/dist
	@tar -czf $(TARBALL) --sort=name --owner=0 --group=0 --numeric-owner --mode=u+w,go=rX \
	  --exclude-backups --transform='s,^,$(RELEASE)/,S' $(SOURCES)
	@echo $(TARBALL)

# LuaRocks finds a local archive only by its absolute path.
LUAROCKS ?= luarocks
rock: dist
	@cp $(ROCKSPEC) $(BUILD)/dist
	@cd $(BUILD)/dist && \
	  printf 'source.url = [[file://%s]]\n' "$$PWD/$(notdir $(TARBALL))" >> $(ROCKSPEC) && \
	  $(LUAROCKS) --lua-version $(LUA_VERSION) pack $(ROCKSPEC)

# For the rockspec, which names the three folders. A rock has one folder for all that is compiled, so
# the library lies at its top, and the library's private folder is also the C module's.
install-rock: all
	@install -D -m 755 -t "$$ROCK_LIBDIR" $(LIBRARY)
	@install -D -m 755 -t "$$ROCK_LIBDIR/switchcl" $(MODULE) $(WORKER) $(STAND_IN) \
	  $(BUILD)/lib/switchcl/libOpenCL.so $(BUILD)/lib/switchcl/libswitchcl-icd.so
	@install -m 644 -t "$$ROCK_LIBDIR/switchcl" $(ICD_FILE)
	@mkdir -p "$$ROCK_LUADIR" && cp -R lua/switchcl "$$ROCK_LUADIR"
	@install -D -m 755 src/install/rock_command.lua "$$ROCK_BINDIR/switchcl"
