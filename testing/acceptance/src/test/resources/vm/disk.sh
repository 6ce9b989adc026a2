#!/bin/sh
# Turns Debian's unpacked packages into the disk of an RKE2 agent that was installed from a tarball. It needs no root.
# It runs in a folder that holds etc/ and rke2, and writes disk.raw and vmlinuz there.
#
# Usage: disk.sh TOOLS TAG     TAG is the version of rke2, as an image tag.
set -eu
tools=$1
umask 022
cp -a "$tools/guest" root
cd root

# The packages' installation scripts would do this much.
for folder in bin sbin lib lib64; do
  [ ! -L $folder ] || continue
  mkdir -p usr/$folder
  [ ! -d $folder ] || cp -al --remove-destination $folder/. usr/$folder
  rm -rf $folder
  ln -s usr/$folder $folder
done
ln -sf mawk usr/bin/awk
ln -sfn /run var/run
libraries=usr/lib/x86_64-linux-gnu
$libraries/ld-linux-x86-64.so.2 --library-path $libraries --argv0 depmod usr/bin/kmod -b . "$(ls usr/lib/modules)"
mv boot/vmlinuz-* ../vmlinuz
echo root:x:0: >etc/group
tr -d - </proc/sys/kernel/random/uuid >etc/machine-id
: >etc/resolv.conf

data=var/lib/rancher/rke2
mkdir -p $data/agent/images $data/agent/pod-manifests opt/cni/bin opt/debian usr/local/bin usr/local/lib/systemd/system \
  var/log/journal etc/systemd/system/multi-user.target.wants
cp -R ../etc/. etc
chmod +x etc/stand-ins/*
ln -s /usr/bin opt/debian/bin
cp "$tools/debian/bin/busybox" "$tools/kubernetes/bin/kubelet" usr/bin
for plugin in bridge host-local loopback; do cp "$tools/node/lib/cni/$plugin" opt/cni/bin; done
cp ../rke2 usr/local/bin
echo "\"rancher/rke2-runtime:$2\"" >$data/agent/images/first.tar
mv etc/systemd/system/rke2-agent.service usr/local/lib/systemd/system

cd etc/systemd/system
ln -s /usr/local/lib/systemd/system/rke2-agent.service ../network.service ../shell.socket multi-user.target.wants
ln -s /usr/lib/systemd/system/multi-user.target default.target
# The machine needs none of these, and emulation makes each of them slow.
for unit in systemd-udevd.service systemd-udevd-control.socket systemd-udevd-kernel.socket systemd-udev-trigger.service \
  getty.target systemd-logind.service systemd-firstboot.service systemd-random-seed.service; do
  ln -s /dev/null $unit
done
cd ../../../..

LD_LIBRARY_PATH=$tools/qemu/$libraries:$tools/qemu/${libraries#usr/} MKE2FS_CONFIG=$tools/qemu/etc/mke2fs.conf \
  PATH=$tools/qemu/sbin:$tools/qemu/usr/sbin mke2fs -q -t ext4 -E lazy_itable_init=0 -d root disk.raw 4G
rm -rf root
