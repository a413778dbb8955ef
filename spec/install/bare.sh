#!/bin/sh
# bare.sh ROOT TARBALL [STEP...]: follows the README in a minimal Debian to which only make is
# added. It must run as root. MIRROR and SUITE choose the Debian. The steps are the cases below.
set -eu
root=$(realpath -m "$1") tarball=$2
shift 2
[ $# != 0 ] || set -- create demo no-runtime test

# The mounts and the processes end with the command.
inside() {
  unshare --mount --pid --fork sh -ec '
    mount -t proc proc "$1/proc"
    mount --rbind /dev "$1/dev"
    mount --rbind /sys "$1/sys"
    chroot "$1" env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin sh -ec "$2"
  ' sh "$root" "cd /root/switchcl; $1"
}

for step; do
  echo "== $step"
  case $step in
  create)
    rm -rf --one-file-system "$root"
    debootstrap --variant=minbase --include=make "${SUITE:-bookworm}" "$root" ${MIRROR:-}
    echo force-unsafe-io > "$root/etc/dpkg/dpkg.cfg.d/throwaway" # spares thousands of syncs
    mkdir "$root/root/switchcl"
    tar -xzf "$tarball" -C "$root/root/switchcl" --strip-components=1
    ;;
  demo) inside 'make demo' ;;
  no-runtime)
    inside 'make install
      apt-get -qq -y purge --auto-remove pocl-opencl-icd libclblast1 > /dev/null
      cd /
      if ls /usr/lib/*/libOpenCL* /etc/OpenCL/vendors/* 2> /dev/null | grep .; then exit 1; fi
      lua5.4 -e "print(require [[switchcl]].open())" | grep "apt install pocl-opencl-icd"
      switchcl list
      make -C /root/switchcl uninstall'
    ;;
  test) inside "make test ${SPECS:+SPECS='$SPECS'}" ;;
  *)
    echo "There is no step called $step." >&2
    exit 2
    ;;
  esac
done
