# What is built on Linux, and how it is linked. Included by the Makefile.

C_FLAGS += -pthread
OBJECT_FLAGS := -fPIC -fvisibility=hidden
# Hosts unload their modules, but drivers keep threads and exit handlers that lead back here.
LINK_SHARED = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -shared -Wl,-z,nodelete

SONAME := libswitchcl.so.0
LIBRARY := $(BUILD)/lib/$(SONAME)
WORKER := $(BUILD)/lib/switchcl/worker
STAND_IN := $(BUILD)/lib/switchcl/libOpenCL.so.1
ICD_FILE := $(BUILD)/lib/switchcl/switchcl.icd
COMMAND := $(BUILD)/bin/switchcl
LINKS := $(addprefix $(BUILD)/lib/,libswitchcl.so switchcl/libOpenCL.so switchcl/libswitchcl-icd.so)
MODULE := $(BUILD)/lib/lua/$(LUA_VERSION)/switchcl/core.so
MODULE_TO_LIBRARY := ../../..

.PHONY: module-object
all: $(STAND_IN) $(ICD_FILE)

$(call objects,embed/stand_in): C_FLAGS += -fno-plt

$(LIBRARY): src/install/symbols.map
$(LIBRARY): $(call objects,$(LIBRARY_FOLDERS))
	@mkdir -p $(@D)
	@$(LINK_SHARED) -Wl,-soname,$(SONAME) -Wl,-Bsymbolic-functions \
	  -Wl,--version-script,$(filter %.map,$^) -o $@ $(filter-out %.map,$^) -ldl -lm
	@ln -sf $(SONAME) $(@D)/libswitchcl.so

$(WORKER): $(call objects,$(WORKER_FOLDERS))
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ -ldl

$(STAND_IN): $(call objects,embed/stand_in) $(LIBRARY) src/embed/stand_in/versions.awk
	@mkdir -p $(@D)
	@awk -f src/embed/stand_in/versions.awk include/switchcl/entries.def > $(BUILD)/obj/versions.map
	@$(LINK_SHARED) -Wl,-soname,$(@F) -Wl,--version-script,$(BUILD)/obj/versions.map \
	  -Wl,-rpath,'$$ORIGIN/..' -o $@ $(filter-out %.awk,$^)
	@ln -sf $(@F) $(@D)/libOpenCL.so

# Makes that folder a vendor folder, in which another ICD loader finds the stand-in as its driver.
$(ICD_FILE): $(STAND_IN)
	@ln -sf $(<F) $(@D)/libswitchcl-icd.so
	@echo libswitchcl-icd.so > $@

$(COMMAND): lua/switchcl.sh
	@install -D -m 755 $< $@

$(MODULE): $(MODULE_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	@$(LINK_SHARED) -Wl,-rpath,'$$ORIGIN/$(MODULE_TO_LIBRARY)' -o $@ $^

# For a host that links Lua statically and does not export it. Only luaopen_switchcl_core is global.
MODULE_OBJECT := $(MODULE:.so=.o)
module-object: $(MODULE_OBJECT) all
$(MODULE_OBJECT): $(MODULE_OBJECTS)
	@mkdir -p $(@D)
	@$(LD) -r -o $@ $^ && objcopy --localize-hidden $@
