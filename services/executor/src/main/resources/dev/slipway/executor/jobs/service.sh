# shellcheck shell=sh
# Shared functions that inspect the host's RKE2 or K3s service. SLIPWAY_ROOT stands for / in tests.
root=${SLIPWAY_ROOT:-}
PATH=$root/usr/local/bin:$root/opt/bin:$root/opt/rke2/bin:$root/usr/bin:$root/bin:$PATH

fail() {
  echo "$*" >&2
  exit 1
}

# Sets $service to the active unit, if there is one.
is_service_active() {
  [ -d "$root/run/systemd/system" ] || return
  for service in rke2-server rke2-agent k3s k3s-agent; do
    ! systemctl is-active --quiet "$service" || return 0
  done
  return 1
}

# Sets $service to the active unit and $program to its binary, or fails.
find_service() {
  [ -d "$root/run/systemd/system" ] || fail "the node does not run systemd"
  is_service_active || fail "none of the services rke2-server, rke2-agent, k3s and k3s-agent is active"
  program=$(program_named "${service%-*}") || fail "$service runs, but its program is in none of the usual folders"
}

# Prefers the binary that the unit starts, because a node may have one from a package and another from a tarball.
program_named() {
  started=$(unit_arguments | sed -n 1p)
  if [ "${started##*/}" = "$1" ] && [ -x "$root$started" ]; then echo "$root$started"; else command -v "$1"; fi
}

version_of() {
  "$1" --version 2>/dev/null | sed -n '1s/.* version \(v[^ ]*\).*/\1/p'
}

# An RKE2 kubelet's version leaves out the release candidate suffix.
as_release() {
  echo "$1" | sed 's/-rc[.0-9]*//'
}

unit_property() {
  ! is_service_active || systemctl show --property "$1" "$service" | sed 's/^[A-Za-z]*=//'
}

# Prints the service's arguments, one per line. They come from the unit, because RKE2 and K3s overwrite theirs in /proc.
unit_arguments() {
  unit_property ExecStart | sed -n 's/.* argv\[\]=\(.*\) ; ignore_errors=.*/\1/p' | tr ' ' '\n'
}

unit_flag() {
  unit_arguments | sed -n -e "s/^--$1=//p" -e "/^--$1\$/{n;p;}" | tail -n 1
}

unit_variable() {
  {
    unit_property Environment | tr ' ' '\n'
    unit_property EnvironmentFiles | sed 's/ (ignore_errors=.*//' | while read -r file; do
      [ ! -f "$root$file" ] || { cat "$root$file" && echo; }
    done
  } | sed -n "s/^[[:space:]]*$1=//p" | tail -n 1 | sed "s/^\([\"']\)\(.*\)\1\$/\2/"
}

# Prints the path of the configuration file of rke2 or k3s. The variable wins over the flags.
config_file() {
  named=$(unit_variable "$(echo "$1" | tr '[:lower:]' '[:upper:]')_CONFIG_FILE")
  [ "$named" ] || named=$(unit_flag config)
  [ "$named" ] || named=$(unit_arguments | sed -n '/^-c$/{n;p;}')
  echo "$root${named:-/etc/rancher/$1/config.yaml}"
}
