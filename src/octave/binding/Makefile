# Run by `pkg install`. All that it leaves in inst/ARCH is installed beside the oct-file.

MKOCTFILE ?= mkoctfile
OCTAVE_CONFIG ?= octave-config
ARCH := $(shell $(OCTAVE_CONFIG) -p CANONICAL_HOST_TYPE)-$(shell $(OCTAVE_CONFIG) -p API_VERSION)
# The time goes in the library and on the device, so a quick installation counts for more.
export CXXFLAGS ?= -O1

__switchcl__.oct: $(wildcard *.cc *.h)
	# One unit, because Octave's headers take longer to compile than any of these files.
	printf '#include "%s"\n' $(sort $(filter %.cc,$^)) > unit.cpp
	$(MKOCTFILE) -c -std=gnu++17 -Wall -Wextra -Iinclude unit.cpp
	$(MKOCTFILE) -o $@ unit.o -Lcarried/lib -lswitchcl -Wl,-z,nodelete '-Wl,-rpath,\$$ORIGIN/lib'
	mkdir -p ../inst/$(ARCH)
	cp -RP carried/* ../inst/$(ARCH)
