#!/bin/sh
# Gives an RKE2 node the images that its new version starts with. RKE2 takes containerd itself from the runtime image, so it
# reads that image from a tarball or downloads it with a client of its own, after the old containerd has gone.
#
# Usage: prepare-host.sh ready|installed TARGET RUNNING RUNTIME_IMAGE DATA_DIR 'IMAGE...'
#
# The IMAGEs are those that the new binary names, and ".extracted" if it knows that marker.
# An empty RUNTIME_IMAGE leaves all images alone.
set -eu
[ "${SLIPWAY_ROOT:-}" ] || PATH=/usr/sbin:/usr/bin:/sbin:/bin
# shellcheck source-path=SCRIPTDIR
. ./service.sh
export LC_ALL=C
state=$1 target=$2 running=$3 runtime=$4 data_dir=$root${5:-/var/lib/rancher/rke2} named=$6
# RKE2 searches subfolders too. A tarball directly in agent/images would make it treat the node as air-gapped and skip pulls.
own=$data_dir/agent/images/slipway

# Prints a setting as the service will see it at its next start. The Node shows only the settings of the last start.
setting() {
  config=$(config_file rke2)
  {
    unit_variable "RKE2_$(echo "$1" | tr a-z- A-Z_)"
    for file in "$config" "$config".d/*.yaml "$config".d/*.yml; do
      [ ! -f "$file" ] || { sed -n "s/^[ {]*\"\{0,1\}$1\"\{0,1\}: *[\"']\{0,1\}\([^\"', #]*\).*/\1/p" "$file" && echo; }
    done
    unit_flag "$1"
  } | sed '/^$/d' | tail -n 1
}

# Prints an image's fully qualified name, as containerd lists it.
full_name() {
  case $1 in
    index.docker.io/*) echo "${1#index.}" ;;
    */*) case ${1%%/*} in *[.:]* | localhost) echo "$1" ;; *) echo "docker.io/$1" ;; esac ;;
    *) echo "docker.io/library/$1" ;;
  esac
}

ctr() {
  "$data_dir/bin/ctr" --address "$socket" --namespace k8s.io images "$@"
}

tags_on_stdin() {
  tr -s '\0' '\n' | grep -aoE '"RepoTags": ?\[[^]]*' | tr '"' '\n' | sed -n 's|^\(index\.\)\{0,1\}docker\.io/||; /.:./p'
}

# Prints the tags in the node's tarballs, and "unread FILE" for each that the host has no program to unpack.
read_tarballs() {
  find "$data_dir/agent/images" ! -type d ! -name '.*' 2>/dev/null | while read -r file; do
    case $file in
      *.tar) reader='cat' ;;
      *.tar.gz | *.tgz) reader='gzip -dc' ;;
      *.tar.zst | *.tzst) reader='zstd -dc' ;;
      *.tar.bz2 | *.tbz) reader='bzip2 -dc' ;;
      *.tar.lz4) reader='lz4 -dc' ;;
      *) continue ;;
    esac
    if command -v "${reader% *}" >/dev/null; then $reader <"$file" | tags_on_stdin; else echo "unread $file"; fi
  done
}

# RKE2 also accepts an image under its name on Docker Hub.
is_in_a_tarball() {
  echo "$tarballs" | grep -qxF -e "$1" -e "${1#*/}"
}

# The name must match exactly, because anyone who may run a pod can put an image with a similar name there.
is_in_containerd() {
  ctr list --quiet 2>/dev/null | grep -qxF "$1"
}

# From version 1.7, containerd unpacks a tarball by itself.
import_unread() {
  echo "$tarballs" | sed -n 's/^unread //p' | while read -r file; do
    ctr import --local=false "$file" >/dev/null 2>&1 || true
  done
}

# Pulls with the mirrors and credentials of registries.yaml, as a static pod does. On failure, $said holds the error.
pull() {
  is_in_containerd "$1" || { import_unread && is_in_containerd "$1"; } ||
    said=$("$data_dir/bin/crictl" --runtime-endpoint "unix://$socket" pull "$1" 2>&1)
}

cannot_pull() {
  unread=$(echo "$tarballs" | sed -n 's/^unread .*\///p' | tail -n 1)
  fail "image-pull-failed: ${unread:+has no program to unpack $unread, and }cannot pull $1: $(echo "$said" | tail -n 1)"
}

# A release that knows the .extracted marker treats a folder without it as an interrupted extraction.
is_extracted() {
  for folder in "$data_dir/data/${1##*:}"-* "$data_dir/data/${1##*:}"; do
    [ -d "$folder/bin" ] && [ -d "$folder/charts" ] || continue
    if [ -f "$folder/.extracted" ]; then
      [ "$(full_name "$(cat "$folder/.extracted")")" != "$1" ] || return 0
    else
      case $named in '' | *.extracted*) ;; *) return 0 ;; esac
    fi
  done
  return 1
}

# RKE2 ignores file names that start with a dot, so it never reads a partly written tarball.
export_runtime() {
  hub=docker.io/${1#*/} partial=$own/.$$.partial
  mkdir -p "$own"
  rm -f "$own"/.*.partial
  if ! said=$({ [ "$hub" = "$1" ] || ctr tag --force "$1" "$hub"; } 2>&1 && ctr export "$partial" "$1" "$hub" 2>&1) ||
    ! tags_on_stdin <"$partial" | grep -qxF "${1#*/}"; then
    rm -f "$partial"
    fail "image-pull-failed: cannot save $1 in ${own#"$root"}: $(echo "${said:-the tarball lacks its tag}" | tail -n 1)"
  fi
  sync "$partial" 2>/dev/null || true
  mv "$partial" "$own/rke2-runtime-${1##*:}.tar"
}

place_runtime() {
  pinned=$(setting runtime-image)
  case ${pinned##*:} in
    "${target%%[-+]*}" | "${target%%[-+]*}"[!0-9]*) ;;
    v[0-9]*.[0-9]*.[0-9]*) fail "binary-mismatch: the setting runtime-image keeps the kubelet at $pinned, which is not $target" ;;
  esac
  runtime=$(full_name "${pinned:-$runtime}")
  # The running version's tarball is retained for a rollback.
  for file in "$own"/rke2-runtime-*.tar; do
    case ${file##*/rke2-runtime-} in "${runtime##*:}.tar" | "$(echo "$running" | tr + -).tar") ;; *) rm -f "$file" ;; esac
  done
  tarballs=$(read_tarballs)
  if is_extracted "$runtime" || is_in_a_tarball "$runtime"; then return; fi
  pull "$runtime" || cannot_pull "$runtime"
  # RKE2 does not search tarballs for an image that is pinned by digest.
  case $runtime in *@*) ;; *) export_runtime "$runtime" ;; esac
}

# Prints the new image for the one that a component runs, from the same registry, unless a setting chooses its image.
successor() {
  [ "$2" ] && [ -z "$(setting "$1-image")" ] || return 0
  for image in $named; do
    case $2 in "${image%:*}":* | */"${image%:*}":*) full_name "${2%:*}:${image#*:}" ;; esac
  done
}

# The node's static pod manifests show which components it runs.
control_plane_images() {
  for manifest in "$data_dir"/agent/pod-manifests/*.yaml; do
    [ -f "$manifest" ] || continue
    component=${manifest##*/}
    successor "${component%.yaml}" "$(sed -n 's/^[ -]*image: *//p' "$manifest" | tail -n 1)"
  done
  successor pause "$(sed -n 's/^ *sandbox\(_image\)\{0,1\} *= *"\(.*\)"/\2/p' "$data_dir/agent/etc/containerd/config.toml" 2>/dev/null)"
}

# A kubelet with such credentials can pull what containerd alone is denied. They do not help with any other failure.
kubelet_may_pull() {
  echo "$said" | grep -qiE 'unauthorized|forbidden|denied|authorization|credentials' || return 1
  provider=$(setting image-credential-provider-config)
  [ -f "$root${provider:-/var/lib/rancher/credentialprovider/config.yaml}" ] ||
    [ -f "$root/var/lib/kubelet/config.json" ] || [ -f "$root/root/.docker/config.json" ]
}

if [ "$state" = installed ] && ! said=$(find_service 2>&1); then
  fail "binary-mismatch: $target is installed already, so the upgrade image would restart nothing, and Slipway cannot: $said"
fi
[ "$runtime" ] || exit 0
socket=$(setting container-runtime-endpoint)
socket=${socket:-/run/k3s/containerd/containerd.sock}
socket=${socket#unix://}
place_runtime
for each in $(control_plane_images | sort -u); do
  is_in_a_tarball "$each" || pull "$each" || kubelet_may_pull || cannot_pull "$each"
done
