#!/bin/sh
# The upgrade image's entry point. It takes the steps of rancher/rke2-upgrade: find the program among the host's
# processes, stop if it is the new one already, replace it, and signal it and containerd. The host's init restarts them.
set -eu

kubelet=$(pidof kubelet)
installed=/host$(tr '\0' '\n' <"/proc/$kubelet/cmdline" | head -n 1)
if cmp -s /payload/kubelet "$installed"; then
  echo "$installed is up to date"
  exit
fi

cp /payload/kubelet "$installed.new"
mv "$installed.new" "$installed"
echo "$SYSTEM_UPGRADE_NODE_NAME $SYSTEM_UPGRADE_PLAN_LATEST_VERSION" >>/host/var/log/upgrades
kill "$kubelet" "$(pidof containerd)"
