# shellcheck shell=bash
# Installs what the tests need to run containers without a public registry. The caller must have sourced tools.sh and release.sh.

# Debian 12's Docker is older than docker-compose.yml requires.
ENGINE_SUITE=trixie
ENGINE_PACKAGES=(bash dash coreutils grep sed util-linux mount busybox-static iptables docker.io docker-cli)
# Kafka's compression libraries need the last two.
BASE_PACKAGES=(bash busybox-static libstdc++6 zlib1g)
BASE_IMAGE=$SLIPWAY_TOOLS/base/image.tar

find_containers() {
  find_maven
  SUITE=$ENGINE_SUITE WITH_DEPENDENCIES=all locked "$SLIPWAY_TOOLS/engine.lock" \
    unpack_unless_present "$SLIPWAY_TOOLS/engine" "${ENGINE_PACKAGES[@]}"
  WITH_DEPENDENCIES=all locked "$SLIPWAY_TOOLS/base.lock" unpack_unless_present "$SLIPWAY_TOOLS/base-files" "${BASE_PACKAGES[@]}"
  locked "$SLIPWAY_TOOLS/base.lock" make_unless_present "$SLIPWAY_TOOLS/base" make_base_image \
    "$ROOT/scripts/lib/containers.sh" "$ROOT/scripts/lib/jlink.options" "$JDK/release"
  locked "$SLIPWAY_TOOLS/kafka.lock" make_unless_present "$SLIPWAY_TOOLS/kafka" copy_kafka_jars "$ROOT/scripts/lib/kafka.pom.xml"
}

# make_unless_present FOLDER FUNCTION INPUT...: runs the function in the empty folder, unless it was made from the same files.
make_unless_present() {
  local folder=$1 inputs
  inputs=$(cat "${@:3}" | cksum)
  [[ -f $folder/.installed && $(<"$folder/.installed") == "$inputs" ]] && return
  say "Making $folder ..."
  rm -rf "$folder"
  mkdir -p "$folder"
  cd "$folder" || exit
  umask 022
  "$2"
  printf '%s\n' "$inputs" >.installed
}

# Stands in for eclipse-temurin, with Debian's C library, a shell and a JRE. The format is that of `docker save`.
make_base_image() {
  local applet digest
  cp -a "$SLIPWAY_TOOLS/base-files" root
  mkdir -p root/{bin,opt,tmp}
  chmod 1777 root/tmp
  mv "$(find root -name busybox -type f -perm -u+x -path '*bin/busybox')" busybox
  mv busybox root/bin
  for applet in $(root/bin/busybox --list); do
    [[ -e root/bin/$applet ]] || ln -s busybox "root/bin/$applet"
  done
  "$JDK/bin/jlink" "@$ROOT/scripts/lib/jlink.options" --output root/opt/java >/dev/null
  tar -cf layer.tar --owner=0 --group=0 -C root .
  read -r digest _ < <(checksums layer.tar)
  printf '{"os": "linux", "architecture": "%s", "config": {"Env": ["PATH=/opt/java/bin:/usr/bin:/bin"]},
    "rootfs": {"type": "layers", "diff_ids": ["sha256:%s"]}}' "$(dpkg --print-architecture)" "$digest" >config.json
  echo '[{"Config": "config.json", "RepoTags": ["local/base:test"], "Layers": ["layer.tar"]}]' >manifest.json
  tar -cf "$BASE_IMAGE" manifest.json config.json layer.tar
  rm -rf root layer.tar ./*.json
}

copy_kafka_jars() {
  maven --quiet --file scripts/lib/kafka.pom.xml dependency:copy-dependencies -DincludeScope=runtime "-DoutputDirectory=$PWD"
}
