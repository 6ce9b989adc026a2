#!/bin/sh
# The node's process 1. Like systemd, it starts a service again when that ends.
set -eu
export PATH=/opt/bin:/opt/debian/bin:/opt/conda/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME=/tmp

service() {
  while true; do
    "$@" || echo "$1 ended with $?" >&2
    sleep 1
  done &
}

busybox hostname "$1"
echo "127.0.0.1 localhost $1" >/etc/hosts
: >/etc/resolv.conf
tr -d - </proc/sys/kernel/random/uuid >/etc/machine-id
mount -t tmpfs shm /dev/shm
mount -t mqueue mqueue /dev/mqueue
mount --make-rshared /

# A kubelet refuses a loopback address. This bridge leads nowhere but to the node's own pods.
busybox ip link set lo up
busybox ip link add pods type bridge
busybox ip address add 10.88.0.1/24 dev pods
busybox ip link set pods up

# Each socket is named after the loopback port that it leads to outside.
for socket in /run/sockets/*; do
  service socat "TCP-LISTEN:${socket##*/},bind=127.0.0.1,reuseaddr,nodelay,fork" "UNIX-CONNECT:$socket"
done

# To Slipway's scripts, the kubelet and containerd are the service rke2-agent.
mkdir -p /run/systemd/system
echo rke2-agent >/run/service
printf '#!/bin/sh\nbusybox killall kubelet containerd\n' >/run/on-restart
chmod +x /run/on-restart
systemctl start rke2-agent

service containerd
service /opt/bin/kubelet --config=/etc/kubernetes/kubelet.yaml --kubeconfig=/etc/kubernetes/kubeconfig.yaml \
  --node-ip=10.88.0.1
wait
