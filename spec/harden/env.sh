#!/bin/sh
# env.sh asan|tsan COMMAND...: runs it against that build. It fails if a sanitizer reports anything,
# in any process: a worker's report would otherwise pass for a driver's crash.
here=$(cd "$(dirname "$0")" && pwd)
plain=$(cd "${SWITCHCL_BUILD:-${BUILD:-$here/../../build}}" && pwd) || exit
export BUILD="$plain/$1"
shift
mkdir -p "$BUILD/spec" "$plain/spec/cache"
[ -L "$BUILD/spec/cache" ] || ln -s ../../spec/cache "$BUILD/spec" # compile no kernel twice
reports=$(mktemp -d "$BUILD/spec/reports.XXXXXX") || exit

# Specs crash drivers on purpose, and expect them to die of their signal. LLVM replaces the stack
# for signals, which a sanitizer would then take for its own.
common="log_path='$reports/report':handle_segv=0:handle_sigbus=0:handle_sigfpe=0"
common="$common:use_sigaltstack=0:allocator_may_return_null=1:print_suppressions=0"
# They guess where glibc keeps a library's thread-local data, and crash when the guess is wrong.
common=$common:intercept_tls_get_addr=0
export ASAN_OPTIONS="$common:verify_asan_link_order=0:detect_stack_use_after_return=1"
ASAN_OPTIONS=$ASAN_OPTIONS:quarantine_size_mb=16:malloc_context_size=12 # for speed
# Oclgrind deletes an image as if it were a buffer.
ASAN_OPTIONS=$ASAN_OPTIONS:new_delete_type_mismatch=0
export LSAN_OPTIONS="suppressions='$here/leaks.supp'"
export UBSAN_OPTIONS="$common:print_stacktrace=1" UBSAN_LOG_PATH="$reports/undefined"
export TSAN_OPTIONS="$common:suppressions='$here/races.supp'"
"$here/../support/env.sh" "$@"
status=$?

for report in "$reports"/*; do
  # The first only says that a size was refused, which specs ask for. The second comes from a process
  # that was killed during its check for leaks.
  if [ -f "$report" ] && grep -qv -e 'WARNING: AddressSanitizer failed to allocate' \
    -e 'Unable to get registers from thread' "$report"; then
    cat "$report"
    status=1
  fi
done
rm -r "$reports"
exit $status
