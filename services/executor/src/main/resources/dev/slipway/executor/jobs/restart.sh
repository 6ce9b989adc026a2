#!/bin/sh
# Restarts the node's RKE2 or K3s service, once however often it is run with the same stamp.
#
# Usage: restart.sh probe [VERSION]                     only shows that there is a service to restart
#        restart.sh restart STAMP [VERSION]
#        restart.sh rotate STAMP [VERSION [DATA_DIR]]   gives a server new certificates while it is stopped
#
# VERSION is the version that the service must run after the restart. SLIPWAY_SCRIPT holds this script's text.
set -eu
# shellcheck source-path=SCRIPTDIR
. ./service.sh
stamps=$root/var/lib/slipway

main_process() {
  unit_property MainPID
}

# A package update replaces the program and restarts nothing, so this restart would be an upgrade that nobody checked.
check_version() {
  [ "$1" ] && ! [ "$program" -ef "$root/proc/$(main_process)/exe" ] || return 0
  on_disk=$(version_of "$program")
  [ "$(as_release "$on_disk")" = "$(as_release "$1")" ] ||
    fail "binary-mismatch: a restart would start ${program#"$root"}, which is ${on_disk:-of no known version} and not $1"
}

# The service is started again even if the rotation fails, because old certificates are better than a server that is down.
rotate() {
  systemctl stop "$service" && "$program" certificate rotate ${data_dir:+--data-dir "$data_dir"}
  rotated=$?
  systemctl start "$service" || fail "$service did not start"
  [ $rotated -eq 0 ] || fail "the certificates were not rotated; $service runs again"
}

cycle() {
  find_service
  before=$(main_process)
  case $action in
    rotate) rotate ;;
    restart) systemctl restart "$service" || fail "$service did not restart" ;;
  esac
  systemctl is-active --quiet "$service" || fail "$service is not active after its restart"
  [ "$(main_process)" != "$before" ] || fail "$service still has its old process"
  echo "$service has restarted"
}

# Runs in a unit of its own, because stopping the service can end the pod, and the node would then stay down.
work() {
  (set -C && echo $$ >"$stamp.claim") 2>/dev/null || return 0
  if (cycle) >"$stamp.log" 2>&1; then outcome=succeeded; else outcome=failed; fi
  : >"$stamp.$outcome"
}

is_over() {
  [ -e "$stamp.succeeded" ] || [ -e "$stamp.failed" ]
}

launch() {
  find_service
  check_version "$version"
  mkdir -p "$stamps"
  find "$stamps" -type f -mtime +30 -exec rm -f {} +
  printf '%s\n' "$SLIPWAY_SCRIPT" >"$stamp.$$.sh"
  systemd-run --quiet /bin/sh "$stamp.$$.sh" "work-$action" "${stamp##*/}" "$version" "$data_dir"
}

await_outcome() {
  until is_over; do
    if [ -s "$stamp.claim" ] && ! kill -0 "$(cat "$stamp.claim")" 2>/dev/null && ! is_over; then
      fail "the restart was cut short, and is not repeated; see $stamp.log on the node"
    fi
    sleep 0.2
  done
  [ -e "$stamp.succeeded" ] || fail "$(tail -n 20 "$stamp.log")"
  tail -n 1 "$stamp.log"
}

action=${1#work-} stamp=$stamps/${2:-} version=${3:-} data_dir=${4:-}
case $1 in
  probe)
    find_service
    command -v systemd-run >/dev/null || fail "the node has no systemd-run"
    check_version "${2:-}"
    echo "$service"
    ;;
  restart | rotate)
    [ -e "$stamp.claim" ] || launch
    await_outcome
    ;;
  work-restart | work-rotate) work ;;
  *) fail "unknown action $1" ;;
esac
