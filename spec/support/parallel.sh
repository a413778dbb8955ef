#!/bin/sh
# Runs each job of jobs.sh in a process of its own, with its own data folder, $JOBS at a time.
# Ends with the failures, their names, and "N passed, N failed". It leaves the last two in
# $BUILD/spec/failures and $BUILD/spec/totals.
: "${BUILD:=build}" "${LUA:=lua5.4}" "${JOBS:=$(nproc)}"
logs=$BUILD/spec/logs
# Busted's summary: "3 successes / 0 failures / 0 errors / 0 pending : 0.1 seconds". A failure's
# message comes after it, and may quote another.
summary='^([0-9]+) success.* ([0-9]+) fail.* ([0-9]+) error.* ([0-9]+) pending.*'

if [ $# = 2 ]; then
  title="$1 on $(basename "$2")"
  name=$(echo "$title" | tr '/ ' --)
  log=$logs/$name.log
  # A spec that wants cold caches means ours. Without its own, Mesa takes seconds to start.
  export MESA_SHADER_CACHE_DIR="$(cd "$BUILD/spec" && pwd)/mesa"
  # The first Lua has shown that the runtimes agree, so the others need only one of them. Nor would
  # the long forms of the specs tell more about a Lua.
  if [ "$2" != "$LUA" ] && [ "$SWITCHCL_THOROUGH" = 1 ]; then
    unset SWITCHCL_THOROUGH
    export SWITCHCL_SPEC_COLLECTOR=never-pausing
  elif [ "$2" != "$LUA" ]; then
    export SWITCHCL_SPEC_RUNTIME=oclgrind
  fi
  start=$(date +%s)
  LUA=$2 SWITCHCL_SPEC_DATA=$name spec/support/busted.sh "$1" > "$log" 2>&1 < /dev/null
  status=$?
  set -- "$1" $(sed -En "s/$summary/\1 \2 \3 \4/p" "$log" | head -n 1) 0 0 0 0
  failed=$(($3 + $4 + $5))
  # A process that dies, even after its summary, or that runs nothing, has failed too.
  if [ "$failed" = 0 ] && { [ "$status" != 0 ] || [ "$2" = 0 ]; }; then failed=1; fi
  echo "$2 $failed" > "$logs/$name.count"
  report="$title: $2 ok in $(($(date +%s) - start)) s"
  if [ "$failed" != 0 ]; then
    report="$report, $failed FAILED (exit status $status)"
    { cat "$log"; echo "$report"; } > "$logs/$name.failure"
  fi
  echo "$report"
  exit 0
fi

rm -rf "$logs" "$BUILD/spec/totals" "$BUILD/spec/failures"
mkdir -p "$logs"
export LUA
spec/support/jobs.sh | xargs -r -n 2 -P "$JOBS" "$0" || exit
find "$logs" -name '*.failure' -exec cat {} +
# Busted gives a test's name on the line after its place. A file that died has only its last line.
find "$logs" -name '*.failure' | sort | xargs -r awk '
  named { print "FAILED: " $0; named = 0 } /^(Failure|Error|Pending) (->|→) / { named = 1 }
  / FAILED \(exit status [0-9]+\)$/ { print "FAILED: " $0 }' | tee "$BUILD/spec/failures"
cat "$logs"/*.count | awk '{ passed += $1; failed += $2 }
  END { printf "%d passed, %d failed\n", passed, failed }' | tee "$BUILD/spec/totals"
grep -q '^[1-9][0-9]* passed, 0 failed$' "$BUILD/spec/totals"
