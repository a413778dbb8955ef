# The specs that need a server. Included by the Makefile; see docs/remote.md.

# The versions of PoCL to test, each from conda-forge and as both client and server.
POCLS ?= 7.1 6.0 5.0
REMOTE_SPECS := $(addprefix spec/remote/,devices.lua failures.lua)
# These do not depend on the version, so only the first runs them.
REMOTE_HOST_SPECS := spec/remote/hosts.lua

$(BUILD)/tools/pocl-%:
	@command -v micromamba > /dev/null || \
	  { echo "micromamba is missing. It installs PoCL $* from conda-forge." >&2; exit 1; }
	micromamba create -q -y -p $(abspath $@) -c conda-forge pocl-cpu=$* pocl-remote=$*

IN_NETWORK = BUILD=$(BUILD) LUA=$(LUA) spec/remote/network.sh

.PHONY: test-remote
test-remote: support asan | $(POCLS:%=$(BUILD)/tools/pocl-%)
	@hosts=$(REMOTE_HOST_SPECS); for version in $(POCLS); do \
	  echo "PoCL $$version"; \
	  SWITCHCL_SPEC_POCL=$$version $(IN_NETWORK) \
	    spec/support/busted.sh $(or $(SPECS),$(REMOTE_SPECS) $$hosts) || exit; \
	  hosts=; done
	@echo "PoCL $(firstword $(POCLS)), under AddressSanitizer"
	@SWITCHCL_SPEC_POCL=$(firstword $(POCLS)) $(IN_NETWORK) spec/harden/env.sh asan \
	  spec/remote/sanitized.sh $(or $(SPECS),$(REMOTE_SPECS) $(REMOTE_HOST_SPECS))
