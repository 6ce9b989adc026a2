#!/bin/sh
# Makes a machine out of namespaces, and becomes the parent of its process 1: killing this process ends all of it.
#
# It runs as root in a mount namespace of its own, in a folder that holds etc/ and sockets/. The node's root is an unused
# user here, so the kernel refuses it every sysctl and cgroup of this machine, however privileged its pods are.
# etc/layout.sh says what the machine holds, and etc/init.sh is its process 1.
#
# Usage: machine.sh NAME FIRST_UID TOOLS
set -eu
# shellcheck disable=SC2034 # The layout reads tools.
name=$1 uid=$2 tools=$3
umask 022

share() {
  mkdir -p "root$2"
  mount --bind -o ro "$1" "root$2"
}

# shellcheck source=/dev/null
. etc/layout.sh

# The root file system is in memory, so the upgrade Job's /host is the node's and not this machine's.
mkdir root
mount -t tmpfs -o mode=755 node root
(cd root && mkdir -p dev/pts dev/shm dev/mqueue old opt/bin proc run/sockets sys tmp var/lib var/log)
ln -s /run root/var/run
cp -R etc root/etc
copy_files
chmod -R u+rwX,go+rX root
chown -hR "$uid:$uid" root

share_folders
share sockets /run/sockets
for device in full null random tty urandom zero; do
  touch root/dev/$device
  mount --bind /dev/$device root/dev/$device
done
mount --rbind /proc root/proc
mount --rbind /sys root/sys

cd root
pivot_root . old
cd /
umount --lazy /old

# Only a process outside the new user namespace may write its uid and gid maps.
(
  while [ "$(readlink /proc/$$/ns/user)" = "$(readlink /proc/self/ns/user)" ]; do sleep 0.02; done
  for map in uid_map gid_map; do echo "0 $uid 65536" >/proc/$$/$map; done
) &
# shellcheck disable=SC2016
exec setpriv --reuid "$uid" --regid "$uid" --clear-groups unshare --user sh -c '
  until grep -q . /proc/self/gid_map; do sleep 0.02; done
  exec unshare --net --mount --cgroup --ipc --uts --pid --fork --kill-child --mount-proc sh /etc/init.sh "$0"' "$name"
