#!/bin/sh
# Prints the host's facts as NAME=VALUE lines, and then "end". A fact that cannot be found out is left out.
# The configuration holds secrets, so it is only searched: none of its text is printed.
#
# Usage: host-facts.sh rke2|k3s DATA_DIR 'OPTION...'
#
# The OPTIONs are the flags and feature gates that the running service has passed on, each as COMPONENT:NAME.
set -u
[ "${SLIPWAY_ROOT:-}" ] || PATH=/usr/sbin:/usr/bin:/sbin:/bin
# shellcheck source-path=SCRIPTDIR
. ./service.sh
# shellcheck source-path=SCRIPTDIR
. ./process.sh
export LC_ALL=C
exec 2>/dev/null
name=$1 data_dir=${2:-/var/lib/rancher/$1} options=${3:-}

fact() {
  [ -z "$2" ] || printf '%s=%s\n' "$1" "$2"
}

# Describes a folder by its nearest parent that exists: its size and free space in KiB, "rw" or "ro", and its device.
disk() {
  folder=$root$2
  until [ -d "$folder/" ]; do folder=${folder%/*}; done
  space=$(df -Pk "$folder/" | sed -n '2s/.* \([0-9][0-9]*\)  *[0-9][0-9]*  *\([0-9][0-9]*\)  *[0-9-]*%.*/\1 \2/p')
  [ "$space" ] || return 0
  if touch "$folder/.slipway-$$"; then mode=rw; else mode=ro; fi
  rm -f "$folder/.slipway-$$"
  device=$(stat -L -c %d "$folder/")
  fact "$1" "$space $mode ${device:--} $2"
}

existing() {
  for file; do [ ! -f "$file" ] || echo "$file"; done
}

without_comments() {
  while read -r file; do
    [ ! -f "$file" ] || { sed 's/^[[:space:]]*#.*//; s/[[:space:]]#.*//' "$file" && echo; }
  done
}

config_files() {
  config=$(config_file "$name")
  existing "$config" "$config".d/*.yaml "$config".d/*.yml "$root/etc/rancher/$name/registries.yaml"
  unit_property EnvironmentFiles | sed 's/ (ignore_errors=.*//' | while read -r file; do existing "$root$file"; done
}

# The kubelet's own files are its drop-ins, and those that its flags config and config-dir name.
kubelet_files() {
  existing "$root$data_dir"/agent/etc/kubelet.conf.d/*.conf
  echo "$settings" | grep -oE "(^|[^a-z-]|--)config(-dir)?=/[^]\"', ]*" | sed 's/^[^/]*//' | while read -r path; do
    existing "$root$path" "$root$path"/*.conf
  done
}

# The kernel counts a process's start in hundredths of a second since the boot, whose time it knows to a second.
edited_files() {
  booted=$(sed -n 's/^btime //p' "$root/proc/stat")
  ticks=$(sed 's/.*) //' "$root/proc/$pid/stat" | tr ' ' '\n' | sed -n 20p)
  [ "$booted" ] && [ "$ticks" ] || return 0
  echo "$files" | while read -r file; do
    changed=$(stat -L -c %Y "$file") || continue
    [ "$changed" -le $((booted + ticks / 100 + 2)) ] || echo "${file#"$root"}"
  done | sed 3q
}

package_of() {
  command -v rpm >/dev/null || return 0
  # Another program may hold the package database's lock for a long time.
  said=$(timeout 2 rpm -qf "$1") && echo "$said" | sed -n 1p
}

# With containerd 2, the template of the newer form hides the older one.
template_without_base() {
  template=$(existing "$root$data_dir"/agent/etc/containerd/config-v3.toml.tmpl \
    "$root$data_dir"/agent/etc/containerd/config.toml.tmpl | sed -n 1p)
  [ -z "$template" ] || grep -qE '\{\{-?[[:space:]]*template[[:space:]]+"base"' "$template" || echo "${template#"$root"}"
}

# Each release unpacks its programs into the data folder, and a link names those that run.
unpacked_size() {
  for folder in "$root$data_dir/data/current" "$root$data_dir/bin"; do
    [ ! -d "$folder" ] || { du -sk "$folder/" | sed -n '1s/[^0-9].*//p' && return; }
  done
}

# A flag overrides the kubelet's files, and a later setting an earlier one.
image_gc_threshold() {
  {
    echo "$kubelet" | sed -n 's/.*imageGCHighThresholdPercent"\{0,1\}: *\([0-9]\{1,3\}\).*/\1/p'
    echo "$settings" | sed -n 's/.*image-gc-high-threshold=\([0-9]\{1,3\}\).*/\1/p'
  } | tail -n 1
}

allows_cgroup_v1() {
  {
    echo "$kubelet" | grep -oE 'failCgroupV1"?: *[A-Za-z]'
    echo "$settings" | grep -oE 'fail-cgroupv1=.'
  } | tail -n 1 | grep -q '[Ff0]$'
}

# Prints the words that follow the component's key, such as kubelet-arg, up to another component's key.
# A YAML alias can bring words from anywhere, so then all of them count.
words_for() {
  words=$(echo "$settings" | tr _ - | tr -cs 'A-Za-z0-9-' '\n' | sed 's/^-*//; s/-$//; s/^kube-controller-arg$/kube-controller-manager-arg/')
  if echo "$settings" | grep -qE '(^|[[:space:],[])\*[A-Za-z0-9]'; then
    echo "$words"
  else
    echo "$words" | sed -n -e '/^kube.*-arg$/{h;d;}' -e '/^etcd-arg$/{h;d;}' -e G -e "s/\\n$1-arg\$//p"
  fi
}

# Without the unit's arguments, only an edit makes it likely that an option was removed and is not just out of sight.
dropped_options() {
  [ "$arguments$edited" ] || return 0
  component=
  for option in $options; do
    if [ "${option%%:*}" != "$component" ]; then
      component=${option%%:*}
      named=" $(words_for "$component" | tr '\n' ' ')"
    fi
    case $named in *" ${option#*:} "*) ;; *) printf '%s ' "$option" ;; esac
  done
}

process=$(find_process "$root" "$name")
pid=${process%% *} binary=${process#* }
arguments=$(unit_arguments)
files=$(config_files)
settings=$(echo "$files" | without_comments && echo "$arguments")
kubelet=$(kubelet_files | without_comments)
edited=$(edited_files)

if [ -f "$root/sys/fs/cgroup/cgroup.controllers" ]; then
  fact cgroup 2
elif [ -d "$root/sys/fs/cgroup/memory" ]; then
  fact cgroup 1
fi
! allows_cgroup_v1 || fact cgroup-v1-allowed true
[ ! -d "$root/run/systemd/system" ] || { fact systemd true && disk unit-folder /etc/systemd/system; }
! is_service_active || fact unit "$service"
if [ -f "$root$binary" ]; then
  fact binary "$binary"
  fact binary-bytes "$(wc -c <"$root$binary")"
  fact binary-version "$(timeout 2 "$root$binary" --version | sed -n '1s/.* version \(v[^ ]*\).*/\1/p')"
  fact rpm "$(package_of "$binary")"
  disk binary-folder "${binary%/*}"
fi
disk data-folder "$data_dir/data"
# The images of another container runtime are somewhere else.
[ ! -d "$root$data_dir/agent/containerd" ] || disk image-folder "$data_dir/agent/containerd"
disk state-folder /var/lib/slipway
fact unpacked-kib "$(unpacked_size)"
fact image-gc-threshold "$(image_gc_threshold)"
fact template "$(template_without_base)"
echo "$edited" | while read -r file; do fact edited "$file"; done
fact dropped "$(dropped_options)"
echo end
