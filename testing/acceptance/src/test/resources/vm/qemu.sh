#!/bin/sh
# Boots the disk in the current folder, and prints the console. The processor is emulated, so this needs no KVM.
# The guest can reach nothing but two ports of this machine's loopback, which it sees at 10.0.2.100.
#
# Usage: qemu.sh TOOLS SHELL_PORT API_PORT REGISTRY_PORT
set -eu
qemu=$1/qemu
relay="cmd:'$1/debian/bin/busybox' nc 127.0.0.1"
export LD_LIBRARY_PATH="$qemu/usr/lib/x86_64-linux-gnu:$qemu/lib/x86_64-linux-gnu" QEMU_MODULE_DIR="$qemu/usr/lib/x86_64-linux-gnu/qemu"
# What the guest has written to its disk outlives this process, and what is only in the guest's memory does not.
exec "$qemu/usr/bin/qemu-system-x86_64" -L "$qemu/usr/share/qemu" -L "$qemu/usr/share/seabios" \
  -accel tcg -cpu qemu64,+ssse3,+sse4.1,+sse4.2,+popcnt -smp 1 -m 1536 -nodefaults -no-reboot -display none -serial stdio \
  -kernel vmlinuz -append 'root=/dev/nvme0n1 rootwait rw init=/lib/systemd/systemd console=ttyS0 quiet panic=-1 mitigations=off nokaslr
    cryptomgr.notests apparmor=0 audit=0 no_timer_check nowatchdog' \
  -drive file=disk.raw,format=raw,if=none,id=disk,cache=unsafe -device nvme,drive=disk,serial=1 \
  -netdev "user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:$2-:22,guestfwd=tcp:10.0.2.100:6443-$relay $3,guestfwd=tcp:10.0.2.100:5000-$relay $4" \
  -device virtio-net-pci,netdev=net,romfile=
