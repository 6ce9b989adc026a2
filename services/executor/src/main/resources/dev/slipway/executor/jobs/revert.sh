#!/bin/sh
# The revert guard. It saves the node's binary before an upgrade, and a systemd timer puts it back if the new one does not come up.
#
# Usage: revert.sh arm TOKEN FROM SECONDS STABLE_SECONDS DATA_DIR   saves the binary and starts the timer
#        revert.sh check                                            what the timer runs
#        revert.sh disarm TOKEN verified|''                         ends the guard, and prints the outcome
#        revert.sh revert VERSION                                   goes back to the saved VERSION now
#
# The state is a set of empty files, because a file's existence survives a kill or a power cut whole:
#   armed -> upgraded | unchanged | reverting -> stopped -> reverted
# SLIPWAY_SCRIPT holds this script's text.
set -eu
# shellcheck source-path=SCRIPTDIR
. ./service.sh
export LC_ALL=C
umask 077
home=/var/lib/slipway-revert
dir=$root$home/saved units=$root/etc/systemd/system unit=slipway-revert

is() {
  [ -e "$dir/$1" ]
}

flush() {
  sync "$@" 2>/dev/null || sync
}

enter() {
  : >"$dir/$1" && flush "$dir"
}

lock() {
  exec 9>"$root/run/slipway-revert.lock" && flock 9
}

systemctl() {
  command systemctl "$@" 9>&-
}

write_file() {
  cat >"$1.partial" && flush "$1.partial" && mv -f "$1.partial" "$1"
}

checksum() {
  sha256sum 2>/dev/null <"$1" | sed 's/ .*//'
}

main_process() {
  systemctl show --property MainPID "$service" | sed 's/.*=//'
}

# The facts are stored twice, and a copy counts only if it has its last line.
read_facts() {
  for facts in "$dir/facts" "$dir/facts.copy"; do
    {
      read -r armed_by && read -r from && read -r service && read -r program && read -r sum && read -r label &&
        read -r data_dir && read -r limit && read -r stable && read -r kubelet && read -r peers && read -r last
    } 2>/dev/null <"$facts" && [ "$last" = end ] && return
  done
  return 1
}

accepts_connections() {
  address=${1%:*} address=${address#[} address=${address%]}
  # shellcheck disable=SC2016
  timeout 3 bash -c 'exec 3<>"/dev/tcp/$0/$1"' "$address" "${1##*:}" 2>/dev/null
}

datastores_among() {
  for peer in $1; do
    case $peer in *:2379 | *:3306 | *:5432) echo "$peer" ;; esac
  done
}

# Prints the other machines' supervisors, API servers, etcd members and datastores that this node is connected to.
connected_servers() {
  command -v bash >/dev/null && command -v timeout >/dev/null || return 0
  ss -Htn state established 2>/dev/null | while read -r _ _ own other _; do
    case $other in
      127.* | '[::1]'* | *:127.* | "${own%:*}":*) ;;
      *:9345 | *:6443 | *:2380) echo "$other" ;;
      *) case $service in *-agent) ;; *) datastores_among "$other" ;; esac ;;
    esac
  done | sort -u | sed -n 1,8p | tr '\n' ' '
}

start_timer() {
  printf '%s\n' "$SLIPWAY_SCRIPT" | write_file "$root$home/revert.sh" &&
    printf '%s\n' '[Unit]' 'Description=Revert a failed upgrade of RKE2 or K3s' "RequiresMountsFor=$home" \
      '[Service]' 'Type=oneshot' 'TimeoutStartSec=10min' "ExecStart=/bin/sh $home/revert.sh check" |
    write_file "$units/$unit.service" &&
    printf '%s\n' '[Unit]' 'Description=Watch an upgrade of RKE2 or K3s' \
      '[Timer]' 'OnActiveSec=1' 'OnUnitInactiveSec=5' 'OnCalendar=minutely' 'Persistent=true' 'AccuracySec=1' \
      '[Install]' 'WantedBy=timers.target' | write_file "$units/$unit.timer" &&
    chmod 644 "$units/$unit.service" "$units/$unit.timer" &&
    systemctl enable --quiet "$unit.timer" && flush "$units" "$units/timers.target.wants" "$root$home" &&
    systemctl restart "$unit.timer"
}

remove_timer() {
  [ -e "$units/$unit.timer" ] || return 0
  rm -f "$units/timers.target.wants/$unit.timer"
  systemctl stop "$unit.timer" || true
  rm -f "$units/$unit.service" "$units/$unit.timer"
}

# RKE2 deletes other versions' runtimes as it starts. Hard links take no time, and keep the SELinux labels.
save_runtime() {
  rm -rf "$root$data_dir/slipway-revert"
  runtime=$(cd -P "$root$data_dir/bin" 2>/dev/null && pwd) || return 0
  case $service:$runtime in rke2*:*/data/*/bin) ;; *) return 0 ;; esac
  mkdir "$root$data_dir/slipway-revert" && link_tree "${runtime%/bin}" "$root$data_dir/slipway-revert/"
}

link_tree() {
  cp -alf "$1" "$2" 2>/dev/null || cp -af "$1" "$2"
}

save() {
  [ -d "$units" ] || fail "the node has no ${units#"$root"}"
  find_service
  on_disk=$(version_of "$program")
  [ "$(as_release "${on_disk:-$from}")" = "$(as_release "$from")" ] || fail "${program#"$root"} is $on_disk already"
  data_dir=${data_dir:-/var/lib/rancher/${service%-*}}
  label=$(stat -Lc %C "$program" 2>/dev/null) || label=
  unit_property InvocationID >"$dir/invocation" || true
  kubelet=127.0.0.1:10248
  accepts_connections $kubelet || kubelet=
  cp -pL "$program" "$dir/binary" && sum=$(checksum "$dir/binary") && [ "$sum" ] && save_runtime || return
  printf '%s\n' "$token" "$from" "$service" "${program#"$root"}" "$sum" "$label" "$data_dir" "$limit" "$stable" "$kubelet" \
    "$(connected_servers)" end >"$dir/facts" && cp "$dir/facts" "$dir/facts.copy" &&
    flush "$dir/binary" "$dir/facts" "$dir/facts.copy" && read_facts && observe || return
  [ "$phase" = untouched ] || fail "the copy of $program differs from it"
  start_timer && enter armed
}

# A Job's next pod runs this again. After a revert it must fail, or the upgrade container would install the same binary again.
arm() {
  if ! command -v flock >/dev/null || ! lock; then
    echo "not-armed: the node has no flock"
  elif is "token-$token" && { is reverting || is unchanged; }; then
    fail "the node has gone back to $from, and this Job does not upgrade it again"
  elif is "token-$token" && is armed; then
    echo armed
  # Only the latest upgrade's copy is kept.
  elif said=$({ rm -f "$dir/armed" && rm -rf "$dir" && mkdir -p "$dir" && : >"$dir/token-$token" && save; } 2>&1); then
    echo armed
  else
    remove_timer
    ! read_facts || rm -rf "$root$data_dir/slipway-revert"
    rm -f "$dir/binary"
    echo "not-armed: $(echo "$said" | tail -n 1)" | tee "$dir/not-armed" 2>/dev/null || true
  fi
}

is_up() {
  systemctl is-active --quiet "$service" && { [ -z "$kubelet" ] || accepts_connections "$kubelet"; }
}

is_cut_off_from() {
  for peer in $1; do ! accepts_connections "$peer" || return 1; done
  [ "$1" ]
}

is_downloading() {
  find "$root$data_dir/data" "$root$data_dir/agent/containerd/io.containerd.content.v1.content" \
    -type f -newer "$progress" 2>/dev/null | grep -q .
}

# Updates $waited, the seconds for which the new version has failed to come up, and for its current process $up_for and $excused.
# They count the time that the machine runs, because its clock may be wrong after a power cut. They are also kept in memory, in
# case the disk is full.
observe() {
  read -r now _ <"$root/proc/uptime" && read -r boot <"$root/proc/sys/kernel/random/boot_id" || return
  now=${now%.*} process=$boot/$(main_process) last=
  for progress in "$root/run/slipway-revert.progress" "$dir/progress"; do
    read -r of before seen old waited up_for excused boots last 2>/dev/null <"$progress" && [ "$of $last" = "$armed_by end" ] && break
    last=
  done
  [ "$last" ] || before=$now seen=$process old=none waited=0 up_for=0 excused=0 boots=0
  elapsed=$((now - before))
  # The time of a process that ended counts after all, or a crash loop that imports images at each start would never be reverted.
  # One restart of a service that ran for long must not use up the deadline.
  lost=$((up_for + excused))
  [ "$process" = "$seen" ] || waited=$((waited + (lost < limit / 4 ? lost : limit / 4))) up_for=0 excused=0
  if [ "${seen%/*}" != "$boot" ]; then
    # The service needs time to start after a boot, but a boot loop must not put off the revert forever.
    elapsed=$now boots=$((boots + 1))
    [ $boots -gt 3 ] || waited=$((waited < limit / 2 ? waited : limit / 2)) elapsed=0
  fi
  waited=$((waited + elapsed))
  if [ "$(checksum "$root$program")" = "$sum" ]; then
    phase=untouched old=$process waited=0
  elif [ "$process" = "$old" ] && is_up; then
    phase=not-restarted
  elif is_up; then
    phase=up
    [ "$process" != "$seen" ] || up_for=$((up_for + elapsed)) waited=$((waited - elapsed))
  else
    phase=down up_for=0
    # A server exits without its datastore. An agent waits for a server, and an etcd member for its peers.
    if is_cut_off_from "$(datastores_among "$peers")"; then
      waited=0 excused=0
    elif [ "$process" = "$seen" ] && [ "${process#*/}" != 0 ] && { is_downloading || is_cut_off_from "$peers"; }; then
      excused=$((excused + elapsed)) waited=$((waited - elapsed))
    fi
  fi
  for progress in "$root/run/slipway-revert.progress" "$dir/progress"; do
    echo "$armed_by $now $process $old $waited $up_for $excused $boots end" | write_file "$progress" 2>/dev/null || true
  done
}

check_copy() {
  [ "$(checksum "$dir/binary")" = "$sum" ] || fail "the saved copy of $from is damaged, so $program stays as it is"
}

# Puts the saved binary beside the installed one. A hard link needs no space.
stage_binary() {
  check_copy
  target=$(readlink -f "$root$program") || target=$root$program
  partial=${target%/*}/.slipway-revert
  [ ! -x "$partial" ] || [ "$(checksum "$partial")" != "$sum" ] || return 0
  rm -f "$partial"
  if ! cp -p "$dir/binary" "$partial" && ! ln -f "$dir/binary" "$partial"; then
    rm -f "$partial"
    fail "cannot copy $from to $program"
  fi
}

# The binary is replaced by a rename, so the node has a whole one at every moment.
restore_binary() {
  stage_binary
  case $label in *:*) chcon "$label" "$partial" || label=default ;; esac
  flush "$partial"
  mv -f "$partial" "$target"
  [ "$label" != default ] || restorecon "$target" || true
  flush "${target%/*}"
}

# The new version may have deleted all or part of the folder. Files that are still there are the same files.
restore_runtime() {
  for runtime in "$root$data_dir"/slipway-revert/*/; do
    [ ! -d "$runtime" ] || { mkdir -p "$root$data_dir/data" && link_tree "${runtime%/}" "$root$data_dir/data/"; } || true
  done
}

# Prints the node's password and the values of its secret settings, which a journal might quote.
secrets() {
  cat "$root/etc/rancher/node/password" "$root$data_dir/server/token" "$root$data_dir/server/agent-token" 2>/dev/null | sed 's/.*://'
  echo
  for file in "$root/etc/rancher/${service%-*}"/*.yaml "$root/etc/rancher/${service%-*}"/config.yaml.d/* \
    "$root/etc/default/$service" "$root/etc/sysconfig/$service" "$units/$service.service.env"; do
    grep -ihE '^[^:=]*(token|secret|password|access.key|auth)"? *[:=]' "$file" 2>/dev/null |
      sed -E "s/^[^:=]*[:=] *[\"']?//; s/[\"']? *( #.*)?\$//"
  done
}

# An error that the old version logged is not why the new one fails, so this begins after the old process's last line.
journal_since_upgrade() {
  since=
  if read -r invocation 2>/dev/null <"$dir/invocation" && [ "$invocation" ]; then
    since=$(journalctl "_SYSTEMD_INVOCATION_ID=$invocation" --lines 1 --show-cursor --no-pager 2>/dev/null | sed -n 's/^-- cursor: /--after-cursor=/p')
  fi
  journalctl --unit "$service" "${since:---lines=2000}" --output cat --no-pager | tail -n 2000 |
    grep -vE 'Found left-over process|This usually indicates unclean termination|remains running after unit stopped|Consumed .* CPU time'
}

# Only this excerpt leaves the node. It must fit in a termination message, which has 4096 bytes.
journal_excerpt() {
  known=$(secrets | grep '....') || known='no secret is known'
  { grep -E 'level=fatal|^panic:' "$dir/journal" | tail -n 1 && tail -n 13 "$dir/journal"; } 2>/dev/null |
    while read -r line; do
      if printf '%s\n' "$line" | grep -qF -e "$known"; then line='(a line that quotes a secret)'; fi
      printf '%s\n' "$line"
    done | tr -cd '\n -~' | sed -E \
    -e 's#(://)[^/ ]*@#\1(hidden)@#g' \
    -e 's/K10[0-9a-f]+::[^ "]*/(hidden)/g' \
    -e 's/([Bb]earer|Basic) [^ "]+/\1 (hidden)/g' \
    -e 's/((token|secret|password|passwd|key|credentials?)[\\"]*(=|": ?)|--[a-z0-9-]*(token|secret|password|key) )[\\"]*[^ "]+/\1(hidden)/Ig' \
    -e 's/[A-Za-z0-9+=_]{32,}/(hidden)/g' \
    -e 's/^(.{270}).*/\1/'
}

# Every step can be repeated, so the timer finishes a revert that was cut short.
finish_revert() {
  if ! is stopped; then
    restore_binary
    systemctl stop "$service" || true
    enter stopped
  fi
  restore_runtime
  systemctl reset-failed "$service" 2>/dev/null || true
  systemctl start --no-block "$service"
  enter reverted
  echo "$service has gone back to $from" >&2
}

is_over() {
  is reverted || { ! is reverting && { is upgraded || is unchanged || ! is armed; }; }
}

# Takes the next step. With "now", the upgrade container can no longer run, and Slipway waits for the outcome.
decide() {
  ! is_over || return 0
  read_facts || fail "both copies of the guard's facts in $home are damaged, so it changes nothing"
  if is reverting; then
    finish_revert
    return
  fi
  observe
  case $phase in
    untouched) if [ "$1" ] || [ "$(find "$dir/armed" -mtime +0)" ]; then enter unchanged; fi ;;
    up) if [ "$1" ] || [ "$up_for" -ge "$stable" ]; then enter upgraded; fi ;;
    # The upgrade container ended during or after its copy. The next restart must not find that file.
    not-restarted)
      [ "$waited" -ge "$limit" ] || { [ "$1" ] && [ "$waited" -ge 30 ]; } || return 0
      restore_binary
      enter unchanged
      ;;
    down)
      [ -z "$1" ] && [ "$waited" -ge "$limit" ] || return 0
      check_copy
      journal_since_upgrade >"$dir/journal" 2>&1 || true
      enter reverting
      finish_revert
      ;;
  esac
}

# A node that Slipway has verified on the new version is not reverted. Only the timer reverts, because stopping the service can end a pod.
disarm() {
  lock
  while is "token-$token" && ! is_over; do
    if ! read_facts; then
      # Without its facts the guard can do nothing any more.
      rm -f "$dir/armed" "$dir/reverting"
    elif ! is reverting; then
      if [ "$1" ]; then enter upgraded; else decide now; fi
    fi
    is_over || { flock -u 9 && sleep 1 && flock 9; }
  done
  is "token-$token" || { echo not-armed && return; }
  remove_timer
  if is reverted; then
    echo reverted
    ! read_facts || journal_excerpt
  elif is upgraded; then
    echo upgraded
  elif is unchanged; then
    echo unchanged
  else
    cat "$dir/not-armed" 2>/dev/null || echo not-armed
  fi
}

revert() {
  lock
  is armed && read_facts && [ "$from" = "$1" ] || fail "the node has no saved copy of $1"
  # The node has been reverted before, and then upgraded without a guard.
  if is reverted && [ "$(checksum "$root$program")" != "$sum" ]; then
    rm -f "$dir/reverting" "$dir/stopped" "$dir/reverted"
  fi
  if ! is reverting; then
    # If the copy failed in the timer, that would go on trying, and restart the service after the drain token has closed.
    stage_binary
    start_timer
    enter reverting
  fi
  flock -u 9
  until is reverted; do sleep 1; done
  echo "$service has gone back to $from"
}

case $1 in
  arm) token=$2 from=$3 limit=$4 stable=$5 data_dir=$6 && arm ;;
  check)
    lock
    decide ''
    ! is_over || remove_timer
    ;;
  disarm) token=$2 && disarm "$3" ;;
  revert) revert "$2" ;;
  *) fail "unknown action $1" ;;
esac
