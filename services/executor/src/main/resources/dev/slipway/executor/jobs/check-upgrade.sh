#!/bin/sh
# Runs in the upgrade image before the node is cordoned. It checks for anything that would make the image fail or do nothing,
# and then runs prepare-host.sh, whose text is in SLIPWAY_SCRIPT, with the host's programs. It prints "installed" if the new
# binary is on the host already, and otherwise "ready". A refusal is a last line that starts with a reason code.
# The lines after that word come from host-facts.sh, whose text is in SLIPWAY_FACTS and which gets the OPTIONs.
#
# Usage: check-upgrade.sh rke2|k3s all|binary|none TARGET RUNNING RUNTIME_IMAGE DATA_DIR ['OPTION...']
#
# The second argument says what to check: "binary" leaves out the install path. An empty RUNTIME_IMAGE leaves the images alone.
# SLIPWAY_ROOT stands for /host in tests, and SLIPWAY_IMAGE for the image's root.
set -eu
# shellcheck source-path=SCRIPTDIR
. ./process.sh
name=$1 checks=$2 target=$3 running=$4 runtime=$5 data_dir=$6 options=${7:-}
host=${SLIPWAY_ROOT:-/host} image=${SLIPWAY_IMAGE:-}
PATH=$PATH:$image/usr/sbin:$image/sbin
new=$image/opt/$name
state=ready

fail() {
  echo "$*" >&2
  exit 1
}

has_programs() {
  for each; do command -v "$each" >/dev/null || return; done
}

check_install_path() {
  [ "$path" ] && [ -f "$host$path" ] ||
    fail "install-path-unusable: no $name server or agent runs from a file that the upgrade image can find"
  case $name:$path in
    k3s:* | *:*/usr/bin/rke2 | *:*/usr/local/bin/rke2 | *:*/opt/rke2/bin/rke2) ;;
    *) fail "install-path-unusable: rke2 runs from $path, and the upgrade image looks only under /usr, /usr/local and /opt/rke2" ;;
  esac
}

check_writable() {
  folder=$host${path%/*}
  said=$(touch "$folder/.slipway-$$" 2>&1) || fail "install-path-unusable: $path cannot be replaced: ${said##*: }"
  rm -f "$folder/.slipway-$$"
  # The old binary's disk space is not freed while it runs.
  free=$(df -Pk "$folder" | sed -n '2s/.* \([0-9][0-9]*\)  *[0-9-]*%.*/\1/p')
  needed=$(($(wc -c <"$new") / 1024))
  [ "${free:-$needed}" -ge "$needed" ] ||
    fail "install-path-unusable: ${path%/*} has $free KiB free, and the new binary needs $needed"
  # RKE2's upgrade image writes to this folder after it copies the binary and before it restarts the service.
  [ "$name" = k3s ] || [ -d "$folder/../lib/systemd/system" ] ||
    fail "install-path-unusable: the upgrade image needs the folder ${path%/bin/*}/lib/systemd/system"
}

version_of() {
  "$1" -v 2>/dev/null | sed -n '1s/.* v\([0-9]*\.[0-9]*\.[0-9]*\).*/\1/p'
}

as_number() {
  echo "$1" | { IFS=. read -r major minor patch && echo $((major * 1000000 + minor * 1000 + patch)); }
}

# Prints the month in which the binary was built, such as 2026-03.
month_of() {
  "$1" kubectl version --client=true -o yaml 2>/dev/null | sed -n 's/.*buildDate: *"\([0-9]\{4\}-[0-9][0-9]\).*/\1/p' | sed -n 1p
}

# Like K3s's upgrade image, this accepts a binary that does not report its version or build date.
check_order() {
  ours=$(version_of "$host$path") theirs=$(version_of "$new")
  [ -z "$ours" ] || [ -z "$theirs" ] || [ "$(as_number "$ours")" -le "$(as_number "$theirs")" ] ||
    fail "downgrade: $path is v$ours, and the upgrade image refuses to replace it with the lower v$theirs"
  ours=$(month_of "$host$path") theirs=$(month_of "$new")
  [ -z "$ours" ] || [ -z "$theirs" ] || [ "${ours%-*}${ours#*-}" -le "${theirs%-*}${theirs#*-}" ] ||
    fail "target-built-earlier: $target was built in $theirs and $path in $ours, and the upgrade image refuses an earlier build"
}

check_binary() {
  path=$(find_process "$host" "$name")
  path=${path#* }
  [ "$checks" != all ] || check_install_path
  [ "$path" ] && [ -f "$host$path" ] || return 0
  if [ "$(sha256sum <"$new")" = "$(sha256sum <"$host$path")" ]; then
    state=installed
    return
  fi
  [ "$checks" != all ] || check_writable
  # Only later K3s images check the order of versions. Early ones, and all RKE2 images, install whatever they contain.
  if [ "$name" = k3s ] && grep -qs buildDate "$image/bin/upgrade.sh"; then check_order; fi
}

# Prints the images that the new release will use. The linker writes their names and tags into the binary.
images_in_binary() {
  tr -s '\0' '\n' <"$new" | grep -aF -e rancher/ -e .extracted |
    grep -aoE -e '\.extracted' \
      -e '(PauseImage=rancher/mirrored-pause|rancher/(hardened-kubernetes|hardened-etcd|rke2-cloud-provider)):[A-Za-z0-9._-]+' |
    sed 's/.*=//' | tr '\n' ' '
}

# A custom image without the binary or the usual tools is not checked.
named=
if [ -f "$new" ] && has_programs grep sed tr sha256sum touch rm df wc; then
  [ "$checks" = none ] || check_binary
  [ -z "$runtime" ] || named=$(images_in_binary)
fi
if [ "$runtime" ] || [ $state = installed ]; then
  has_programs chroot || { echo unchecked && exit; }
  chroot "$host" /bin/sh -c "$SLIPWAY_SCRIPT" slipway $state "$target" "$running" "$runtime" "$data_dir" "$named" >&2
fi
echo $state
# The facts come last, so that they show the disks with the new images on them. A host that yields none is still upgraded.
chroot "$host" /bin/sh -c "${SLIPWAY_FACTS:-}" slipway "$name" "$data_dir" "$options" 2>/dev/null || true
