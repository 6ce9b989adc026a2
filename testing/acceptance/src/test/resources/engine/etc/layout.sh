# shellcheck shell=sh disable=SC2154
# What machine.sh puts into the Docker engine's machine. It owns the copies, and can only read the shared folders.

copy_files() {
  cp -R files/. root
  for folder in bin lib lib64 sbin; do ln -s usr/$folder root/$folder; done
  for program in iptables ip6tables; do ln -s /usr/sbin/xtables-legacy-multi root/opt/bin/$program; done
}

share_folders() {
  share "$tools/engine/usr" /usr
  share "$tools/base" /images/base
  share "$tools/kafka" /images/kafka/libs
}
