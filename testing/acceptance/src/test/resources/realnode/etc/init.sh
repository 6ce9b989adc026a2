#!/bin/sh
# The node's process 1. Like systemd, it starts a service again when that ends.
set -eu
export PATH=/opt/bin:/opt/rke2/bin:/opt/debian/bin:/opt/conda/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME=/tmp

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

# With no kube-proxy, this is how a pod reaches the Service of the API server.
busybox ip address add 10.43.0.1/32 dev pods
service socat TCP-LISTEN:443,bind=10.43.0.1,reuseaddr,nodelay,fork "UNIX-CONNECT:/run/sockets/$(cat /etc/kubernetes/api-port)"

# The node is laid out like an RKE2 agent that was installed from a tarball. The kubelet does not read that static pod.
data=/var/lib/rancher/rke2
bin=$data/data/$(rke2 --version | cut -d ' ' -f 3 | tr + -)/bin
mkdir -p /run/systemd/system /opt/rke2/lib/systemd/system "$bin" $data/bin $data/agent/images $data/agent/pod-manifests
mv /opt/bin/kubelet "$bin"
ln -s /opt/debian/bin/ctr /opt/bin/crictl $data/bin
echo '    image: index.docker.io/rancher/hardened-kubernetes:old' >$data/agent/pod-manifests/kube-proxy.yaml

# shellcheck disable=SC2016
service sh -c 'echo $$ >/run/service.pid && exec /opt/rke2/bin/rke2 agent'
wait
