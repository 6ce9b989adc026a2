#!/bin/sh
# The machine's process 1. The machine may not write to any cgroup, and only a rootless Docker does without them.
set -eu
export PATH=/opt/bin:/usr/sbin:/usr/bin HOME=/tmp XDG_RUNTIME_DIR=/run

busybox hostname "$1"
echo "127.0.0.1 localhost $1" >/etc/hosts
echo root:x:0:0:root:/tmp:/bin/sh >/etc/passwd
echo root:x:0: >/etc/group
: >/etc/resolv.conf
mount --make-rshared /
busybox ip link set lo up

containerd &
until [ -S /run/containerd/containerd.sock ]; do sleep 0.1; done
dockerd --rootless --containerd /run/containerd/containerd.sock --host unix:///run/docker.sock --data-root /var/lib/docker
