#!/bin/sh
# Installs the Debian or Ubuntu packages that these goals of make need; see the cases below.
# With SWITCHCL_NO_INSTALL=1 it only names those that are missing, and fails if there are any.
set -eu
: "${LUA:=lua5.4}"

# What building for a Lua needs, and then what running it does.
headers_of() {
  case $1 in
  luajit) echo libluajit-5.1-dev lua-compat53-dev ;;
  lua5.1) echo liblua5.1-0-dev lua-compat53-dev ;;
  lua5.2) echo liblua5.2-dev lua-compat53-dev ;;
  lua5.3) echo liblua5.3-dev ;;
  lua5.4) echo liblua5.4-dev ;;
  esac
}
interpreter_of() {
  case $1 in
  luajit | lua5.[12]) echo "$1" lua-compat53 ;;
  lua5.[34]) echo "$1" ;;
  esac
}
every_lua=$(for lua in luajit lua5.1 lua5.2 lua5.3 lua5.4; do
  headers_of $lua
  interpreter_of $lua
done)

build="gcc libc6-dev pkg-config opencl-c-headers libxxhash-dev libjansson-dev libzip-dev libvkfft-dev
  $(headers_of "$LUA")"
run="$(interpreter_of "$LUA") lua-argparse lua-dkjson pocl-opencl-icd libclblast1
  liblapack3"
examples=libclfft-dev
mingw=gcc-mingw-w64-x86-64-win32
wanted=$build
for goal; do
  case $goal in
  demo | octave-package) wanted="$wanted $run" ;;
  test) wanted="$wanted $run $every_lua lua-busted mesa-opencl-icd oclgrind locales procps $examples
    clang g++ opencl-clhpp-headers clinfo groff-base octave octave-dev python3-numpy" ;;
  test-programs) wanted="$wanted $run lua-busted python3-pyopencl python3-pytest clblast-tests
    piglit clinfo clpeak ffmpeg" ;;
  test-hosts) wanted="$wanted $run $every_lua lua-busted mesa-opencl-icd oclgrind love neovim xvfb
    xauth libgl1-mesa-dri" ;;
  test-ports) wanted="$wanted lua5.4 lua-busted musl-tools qemu-user gcc-aarch64-linux-gnu
    libc6-dev-arm64-cross" ;;
  windows) wanted="$wanted $mingw lua-argparse lua-dkjson" ;;
  test-windows) wanted="$wanted $run $mingw wine wine64 wine64-preloader lua-busted procps" ;;
  test-install) wanted="$wanted $run $every_lua lua-busted luarocks git zip" ;;
  test-remote) wanted="$wanted $run lua-busted oclgrind iproute2 g++ octave octave-dev" ;;
  test-octave*) wanted="$wanted $run lua-busted mesa-opencl-icd oclgrind procps g++ git octave
    octave-dev" ;;
  test-bare) wanted="$wanted debootstrap" ;;
  bench) wanted="$wanted $run $every_lua libopenblas-dev octave octave-dev python3-pyopencl" ;;
  fuzz) wanted="$wanted $run clang libclang-rt-dev" ;;
  lint) wanted="$wanted clang-format clang-tidy lua-check octave-dev $(headers_of lua5.1) $examples
    mingw-w64-x86-64-dev" ;;
  esac
done
wanted=$(printf '%s\n' $wanted | sort -u)

if ! command -v apt-get > /dev/null || ! command -v dpkg-query > /dev/null; then
  echo "This is not Debian or Ubuntu, so install your system's equivalents of:" $wanted >&2
  exit 0
fi

# A package counts as there if an installed one provides it, as pkgconf does pkg-config.
installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}, ${Provides}\n' |
  sed -n 's/ ([^)]*)//g; s/^installed //p' | tr -s ', ' '\n')
missing=$(printf '%s\n' $wanted | grep -Fxv -e "$installed" || true)
[ -n "$missing" ] || exit 0

echo "Missing packages:" $missing >&2
if [ "${SWITCHCL_NO_INSTALL:-0}" != 0 ]; then
  echo "SWITCHCL_NO_INSTALL is set. Install them with: apt-get install" $missing >&2
  exit 1
fi
sudo=
if [ "$(id -u)" != 0 ]; then
  sudo=sudo
  if ! command -v sudo > /dev/null; then
    echo "There is no sudo. As root, run: apt-get install" $missing >&2
    exit 1
  fi
fi
echo "Installing them with ${sudo:+sudo }apt-get. SWITCHCL_NO_INSTALL=1 turns this off." >&2
# One unreachable source fails the update, though the others may have all that is needed.
$sudo apt-get -qq update || true
$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -y -o DPkg::Lock::Timeout=120 \
  --no-install-recommends install $missing
