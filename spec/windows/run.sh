#!/bin/sh
# Runs Busted with these arguments, while a Wine of its own is up in $BUILD/windows/wine.
set -eu
build=$(cd "${BUILD:-build}" && pwd)
export WINEPREFIX="$build/windows/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
# Wine names the profile after the user, so every cache and record has such a path.
export USER="Zoë Жук 名"
# Nothing is downloaded, and nothing is added to the desktop's menus.
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
unset DISPLAY WAYLAND_DISPLAY
mkdir -p "$WINEPREFIX"
trap 'wineserver --kill' EXIT
wineserver --persistent
wineboot > "$WINEPREFIX/boot.log" 2>&1
rm -rf "$WINEPREFIX/drive_c/users/$USER/AppData/Local/switchcl"
spec/support/busted.sh "$@"
