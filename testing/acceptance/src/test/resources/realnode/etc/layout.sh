# shellcheck shell=sh disable=SC2154
# What machine.sh puts into a Kubernetes node. It owns the copies, and can only read the shared folders.

copy_files() {
  mkdir -p root/opt/rke2/bin
  cp "$tools/node/bin/kubelet" "$tools/debian/bin/busybox" root/opt/bin
  install etc/stand-ins/* root/opt/bin
  mv root/opt/bin/rke2 root/opt/rke2/bin
}

share_folders() {
  for folder in /bin /lib /lib64 /sbin /usr; do
    [ ! -d $folder ] || share $folder $folder
  done
  share "$tools/node" /opt/conda
  # runc looks for its libraries where they were installed.
  share "$tools/node/lib" "$tools/node/lib"
  share "$tools/debian/usr" /opt/debian
}
