#!/bin/sh
# Restarts the node's RKE2 or K3s service, once however often it is run with the same stamp.
#
# Usage: restart.sh probe                      only shows that there is a service to restart
#        restart.sh restart STAMP
#        restart.sh rotate STAMP [DATA_DIR]    gives a server new certificates while it is stopped
#
# SLIPWAY_SCRIPT holds this script's text. SLIPWAY_ROOT stands for / in tests.
set -eu
root=${SLIPWAY_ROOT:-}
PATH=$root/usr/local/bin:$root/opt/bin:$root/opt/rke2/bin:$root/usr/bin:$root/bin:$PATH
stamps=$root/var/lib/slipway

fail() {
  echo "$*" >&2
  exit 1
}

# Sets service and program.
find_service() {
  [ -d "$root/run/systemd/system" ] || fail "the node does not run systemd"
  for service in rke2-server rke2-agent k3s k3s-agent; do
    if systemctl is-active --quiet "$service"; then
      program=$(command -v "${service%-*}") || fail "$service runs, but its program is in none of the usual folders"
      return
    fi
  done
  fail "none of the services rke2-server, rke2-agent, k3s and k3s-agent is active"
}

main_process() {
  systemctl show --property MainPID "$service"
}

# The service starts again whatever comes of the rotation: its old certificates are better than a server that is down.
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
  mkdir -p "$stamps"
  find "$stamps" -type f -mtime +30 -exec rm -f {} +
  printf '%s\n' "$SLIPWAY_SCRIPT" >"$stamp.$$.sh"
  systemd-run --quiet /bin/sh "$stamp.$$.sh" "work-$action" "${stamp##*/}" "$data_dir"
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

action=${1#work-} stamp=$stamps/${2:-} data_dir=${3:-}
case $1 in
  probe)
    find_service
    command -v systemd-run >/dev/null || fail "the node has no systemd-run"
    echo "$service"
    ;;
  restart | rotate)
    [ -e "$stamp.claim" ] || launch
    await_outcome
    ;;
  work-restart | work-rotate) work ;;
  *) fail "unknown action $1" ;;
esac
