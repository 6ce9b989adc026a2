# shellcheck shell=bash
# Checks and installs what the test in a virtual machine needs. The caller must have sourced tools.sh and node.sh.

EMULATOR_PACKAGES=(qemu-system-x86 e2fsprogs)
# These are only unpacked, with no installation script, which takes seconds and needs no root.
GUEST_PACKAGES=(base-files bash dash coreutils diffutils findutils grep gzip sed tar mawk util-linux mount procps kmod
  libc-bin iproute2 openssl systemd dbus containerd runc linux-image-cloud-amd64)

require_emulator_platform() {
  [[ $(uname -sm) == 'Linux x86_64' ]] || fail "the test in a virtual machine needs Linux on x86-64, and this is $(uname -sm)."
}

find_vm() {
  find_real_node
  if ! has gcc; then
    install_packages gcc "the C compiler gcc" gcc
    PATH=$PATH:$SLIPWAY_TOOLS/gcc/bin
  fi
  WITH_DEPENDENCIES=true locked "$SLIPWAY_TOOLS/qemu.lock" unpack_unless_present "$SLIPWAY_TOOLS/qemu" "${EMULATOR_PACKAGES[@]}"
  WITH_DEPENDENCIES=all locked "$SLIPWAY_TOOLS/guest.lock" unpack_unless_present "$SLIPWAY_TOOLS/guest" "${GUEST_PACKAGES[@]}"
}
