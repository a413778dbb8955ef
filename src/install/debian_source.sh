#!/bin/sh
# debian_source.sh PACKAGE FOLDER: unpacks there the upstream source of one of the system's packages.
# It needs no root and no deb-src lines, and the system's own apt is not changed.
set -eu
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state/lists/partial" "$state/parts" "$state/source"
. /etc/os-release
apt-get indextargets --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' "Codename: $VERSION_CODENAME" \
  "Component: main" "Identifier: Packages" |
  sed "s|^|deb-src [signed-by=/usr/share/keyrings/$ID-archive-keyring.gpg] |" | sort -u \
  > "$state/sources.list"
# The system's hooks would tidy the system's own caches.
echo '#clear APT::Update;' > "$state/apt.conf"
private_apt() {
  apt-get -qq -c "$state/apt.conf" -o Dir::Etc::SourceList="$state/sources.list" \
    -o Dir::Etc::SourceParts="$state/parts" -o Dir::State::Lists="$state/lists" \
    -o Dir::Cache="$state" -o APT::Sandbox::User="$(id -un)" "$@"
}
echo "Unpacking the source of $1 in $2" >&2
private_apt update
(cd "$state" && private_apt source --tar-only "$1")
tar -xf "$state"/*.orig.tar.?z -C "$state/source" --strip-components=1
mkdir -p "$(dirname "$2")"
mv "$state/source" "$2"
