# shellcheck shell=sh
# Prints the process id and the binary of the server or agent. It finds them as the upgrade image does, from the process's
# command line. Processes in containers are ignored.
#
# Usage: find_process ROOT rke2|k3s
find_process() {
  grep -l "$2" "$1"/proc/[0-9]*/cmdline 2>/dev/null | while read -r file; do
    folder=${file%/*}
    [ "$folder/ns/pid" -ef "$1/proc/1/ns/pid" ] || continue
    tr '\0\n' '  ' <"$file" | grep -E "^/[^ ]*/$2 (.* )?(server|agent|init)( |\$)" | sed "s/ .*//; s/^/${folder##*/} /"
  done 2>/dev/null | sed -n 1p
}
