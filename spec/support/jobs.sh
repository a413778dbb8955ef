#!/bin/sh
# Lists what `make test` runs, as a spec file and a Lua on each line. $LUA runs every file. Of
# $OTHER_LUAS, LuaJIT runs all that depend on the version of Lua, and the rest run a short set,
# except in a thorough run.
here=$(dirname "$0")

# These test C, the build or Octave, or start a Lua 5.4 of their own.
independent='/(base|install|octave|os|release)/|/fuzz/parsers|/embed/(portable|source)_'
independent="$independent|/harden/(address|architecture|faults|headers|links|threads|trouble)"
independent="$independent|/(loader|isolate)/entries_|/device/queue_|/gemm/tensor_"
# These spend their time in kernels and drivers, and tell little about Lua for it.
slow='/device/(conformance|limits|exhaustion)_|/(gemm|linalg)/random_|/gemm/families_'
slow="$slow|/linalg/(devices|first_use)_|/ops/(tilings|numpy)_|/isolate/(cases|suspend|stress)_"
slow="$slow|/loader/(host|interleave|fork)_|/store/(cache|driver_cache)_|/fourier/"
slow="$slow|/isolate/(table|listing|host)_|/store/reports_|/program/log_|/embed/run_|/ops/reduce_"
slow="$slow|/tune/gemm_|/cli/probes_|/harden/samples_|/solvers/ratios_|/profile/run_"
short='/lua/|/kernel/kernel_|/ops/shape_|/struct/struct_|/tune/tune_|/cli/build_'

# The slow files start first, so that none is left running alone at the end.
all=$(find spec -name '*_spec.lua' | sort)
all=$({ grep -Fx -e "$all" "$here/slowest.txt"; echo "$all"; } | awk '!seen[$0]++')
if [ "$LUA" = lua5.4 ]; then echo "$all"; else echo "$all" | grep -Ev "$independent"; fi |
  sed "s|\$| $LUA|"
for lua in $OTHER_LUAS; do
  case ${SWITCHCL_THOROUGH:-0}:$lua in
  1:*) echo "$all" | grep -Ev "$independent" ;;
  *luajit*) echo "$all" | grep -Ev "$independent|$slow" ;;
  *) echo "$all" | grep -E "$short" ;;
  esac | sed "s|\$| $lua|"
done
