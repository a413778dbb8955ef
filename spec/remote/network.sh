#!/bin/sh
# Runs a command in a network that leads nowhere else, because pocld listens on every interface and
# runs anybody's code. The command has the address 192.0.2.1. A cable joins it to a second network
# namespace, `far`, which has 192.0.2.2 and the name gpu-box. No process outlives the command.
set -eu
if [ $$ != 1 ] || [ "$1" != --inside ]; then
  exec unshare --map-root-user --net --mount --pid --mount-proc --kill-child "$0" --inside "$@"
fi
shift
(
  PATH=$PATH:/usr/sbin:/sbin
  mount -t tmpfs tmpfs /run
  echo "hosts: files" > /run/nsswitch.conf
  printf '127.0.0.1 localhost\n192.0.2.2 gpu-box\n' > /run/hosts
  mount --bind /run/nsswitch.conf /etc/nsswitch.conf
  mount --bind /run/hosts /etc/hosts
  ip netns add far
  ip link add name cable type veth peer name cable netns far
  ip address add 192.0.2.1/24 dev cable
  ip -n far address add 192.0.2.2/24 dev cable
  # Or pocld 5.0 could not start again on a port for a minute.
  ip netns exec far sh -c 'echo 0 > /proc/sys/net/ipv4/tcp_max_tw_buckets'
  for link in lo cable; do
    ip link set $link up
    ip -n far link set $link up
  done
)
# This shell stays, as the process that reaps orphans.
SWITCHCL_SPEC_NETWORK=private PATH=$PATH:/usr/sbin:/sbin "$@"
