#!/bin/sh
# foreign_root.sh FOLDER ARCHITECTURE PACKAGE...: unpacks Debian's packages for another processor,
# and all that they depend on, for `qemu -L FOLDER`. The system's own apt and dpkg are not changed.
set -eu
mkdir -p "$1"
root=$(cd "$1" && pwd) architecture=$2
shift 2
[ "$(cat "$root/packages" 2> /dev/null)" != "$*" ] || exit 0

state=$root/apt
mkdir -p "$state/lists/partial" "$state/archives/partial"
: > "$state/status"
# The system's hooks would tidy the system's own caches.
echo '#clear APT::Update;' > "$state/apt.conf"
private_apt() {
  apt-get -qq -c "$state/apt.conf" \
    -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" \
    -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state" \
    -o APT::Sandbox::User="$(id -un)" "$@"
}
echo "Unpacking $* for $architecture in $root" >&2
private_apt update || true
private_apt -y --download-only --no-install-recommends install "$@"
for package in "$state"/archives/*.deb; do dpkg-deb -x "$package" "$root"; done
rm -rf "$state"

# qemu looks for a path in the root first, but leaves its links to the kernel.
find "$root" -type l -lname '/*' | while read -r link; do
  ln -sfn "$root$(readlink "$link")" "$link"
done
echo "$*" > "$root/packages"
