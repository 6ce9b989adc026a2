# shellcheck shell=bash
# Finds the programs that the scripts need, and installs the missing ones from conda-forge or Debian.
# The caller sets ROOT to the checkout. Written for bash 3.2, which macOS ships.

SLIPWAY_TOOLS=${SLIPWAY_TOOLS:-$ROOT/.tools}
[[ $SLIPWAY_TOOLS == /* ]] || SLIPWAY_TOOLS=$PWD/$SLIPWAY_TOOLS

BUILD=$ROOT/apps/cli/target
# This file exists while the build is one that scripts/slipway made. Its time is the start of that build.
QUICK_BUILD_STAMP=$BUILD/quick-build.stamp

OLDEST_JDK=21
OLDEST_KUBERNETES_MINOR=30
JDK_PACKAGE=openjdk=25.0.2
MAVEN_PACKAGE=maven=3.9.16
NODE_PACKAGE=nodejs=22
ASYNCAPI_PARSER=@asyncapi/parser@3.6.3
SHELLCHECK_PACKAGE=shellcheck=0.11.0
SCRIPT_PACKAGES=("$SHELLCHECK_PACKAGE" openssl=3 python=3.13)
DEPLOYMENT_PACKAGES=(kubernetes-helm=4.2.0 docker-compose=5.5.1)
ACTIONLINT_PACKAGE=actionlint=1.7.12
KUBERNETES_PACKAGES=(kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16)
KUBERNETES_PROGRAMS=(etcd kube-apiserver kube-controller-manager kube-scheduler kubectl)

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "error: $*"
  exit 1
}

has() { command -v "$1" >/dev/null; }

# locked FILE COMMAND...: runs the command in a subshell under a file lock, which is released if its holder dies.
locked() {
  mkdir -p "${1%/*}"
  (
    if has flock; then flock 9; else perl -e 'flock(STDIN, 2) or die "flock: $!\n"' <&9; fi
    "${@:2}"
  ) 9>"$1"
}

# install_packages FOLDER WHAT ARGUMENT...: does nothing if the folder already holds these packages.
install_packages() {
  locked "$SLIPWAY_TOOLS/$1.lock" install_unless_present "$SLIPWAY_TOOLS/$1" "${@:2}"
}

install_unless_present() {
  local folder=$1 what=$2 client
  shift 2
  [[ -f $folder/.installed && $(<"$folder/.installed") == "$*" ]] && return
  for client in micromamba mamba conda ''; do has "$client" && break; done
  [[ $client ]] || fail "cannot find $what. Install that, or install micromamba so that this script can do it."

  say "Installing $what into $folder ..."
  rm -rf "$folder"
  "$client" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" \
    </dev/null >"$folder.log" 2>&1 || {
    tail -n 20 "$folder.log" >&2
    fail "$client could not install $what; its output is in $folder.log"
  }
  printf '%s\n' "$*" >"$folder/.installed"
}

# Unpacks the packages into the folder. The machine's own package lists and packages stay as they are.
# WITH_DEPENDENCIES=true adds the dependencies that the machine lacks, and WITH_DEPENDENCIES=all adds every one.
# SUITE takes them from another release of Debian, on the machine's mirror.
unpack_unless_present() {
  local folder=$1 archive
  shift
  [[ -f $folder/.installed && $(<"$folder/.installed") == "$*" ]] && return
  has apt-get || fail "the tests take $* from Debian's packages, and this machine has no apt-get."

  say "Unpacking $* into $folder ..."
  rm -rf "$folder"
  mkdir -p "$folder/apt/partial"
  (
    cd "$folder/apt"
    apt=(apt-get -o "Dir::State::Lists=$PWD" -o "Dir::Cache=$PWD" -o APT::Sandbox::User=root)
    [[ ${WITH_DEPENDENCIES:-} != all ]] || apt+=(-o Dir::State::status=/dev/null)
    # A source that cannot be reached matters only if the download then fails.
    "${apt[@]}" update
    if [[ ${SUITE:-} ]]; then
      # shellcheck disable=SC2016 # APT expands the field.
      read -r mirror < <("${apt[@]}" indextargets --format '$(REPO_URI)' 'Label: Debian') ||
        fail "none of this machine's APT sources is Debian's."
      echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $SUITE main" >suite.list
      mkdir -p suite/partial
      apt+=(-o "Dir::Etc::SourceList=$PWD/suite.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$PWD/suite")
      "${apt[@]}" update
    fi
    packages=("$@")
    if [[ ${WITH_DEPENDENCIES:-} ]]; then
      while read -r verb package _; do
        [[ $verb != Inst ]] || packages+=("$package")
      done < <("${apt[@]}" --simulate --no-install-recommends install "$@")
    fi
    "${apt[@]}" download "${packages[@]}" || exit
    for archive in *.deb; do dpkg-deb --extract "$archive" "$folder" || exit; done
  ) </dev/null >"$folder.log" 2>&1 || {
    tail -n 20 "$folder.log" >&2
    fail "apt-get could not fetch $*; its output is in $folder.log"
  }
  rm -rf "$folder/apt"
  printf '%s\n' "$*" >"$folder/.installed"
}

# Reads the release file, because starting each JVM to ask would slow every command.
is_suitable_jdk() {
  local version='JAVA_VERSION="([0-9]+)'
  [[ -x $1/bin/javac && -f $1/release && $(<"$1/release") =~ $version ]] && ((BASH_REMATCH[1] >= OLDEST_JDK))
}

# Sets JDK.
find_jdk() {
  local on_path
  on_path=$(readlink -f "$(command -v javac)" 2>/dev/null) || true
  for JDK in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home "${HOME:-}"/.sdkman/candidates/java/*; do
    is_suitable_jdk "$JDK" && return
  done
  install_packages jdk "a JDK $OLDEST_JDK or newer" "$JDK_PACKAGE"
  JDK=$SLIPWAY_TOOLS/jdk/lib/jvm
  is_suitable_jdk "$JDK" || fail "$JDK is not a working JDK. Delete $SLIPWAY_TOOLS/jdk and try again."
}

# Sets JDK and MAVEN.
find_maven() {
  find_jdk
  MAVEN=$(command -v mvn) && return
  install_packages maven Maven --no-deps "$MAVEN_PACKAGE"
  MAVEN=$SLIPWAY_TOOLS/maven/bin/mvn
}

maven() {
  (cd "$ROOT" && JAVA_HOME=$JDK exec "$MAVEN" --batch-mode --no-transfer-progress "$@")
}

find_shellcheck() {
  has shellcheck && return
  install_packages shellcheck ShellCheck "$SHELLCHECK_PACKAGE"
  PATH=$SLIPWAY_TOOLS/shellcheck/bin:$PATH
}

# Puts on the PATH what the tests of the node-side scripts need.
find_script_programs() {
  has shellcheck && has python3 && [[ $(openssl version 2>/dev/null) == OpenSSL\ [3-9]* ]] && return
  install_packages scripts "ShellCheck, OpenSSL 3 and Python 3" "${SCRIPT_PACKAGES[@]}"
  PATH=$SLIPWAY_TOOLS/scripts/bin:$PATH
}

# Puts Prometheus and promtool on the PATH: Debian's where there is APT, and else conda-forge's.
find_prometheus() {
  has prometheus && has promtool && return
  if has apt-get; then
    locked "$SLIPWAY_TOOLS/prometheus.lock" unpack_unless_present "$SLIPWAY_TOOLS/prometheus" prometheus
  else
    install_packages prometheus Prometheus prometheus
  fi
  PATH=$SLIPWAY_TOOLS/prometheus/usr/bin:$SLIPWAY_TOOLS/prometheus/bin:$PATH
}

# unpack_program PROGRAM LIBRARY...: unpacks Debian's build, and writes bin/PROGRAM, which runs it with those libraries.
unpack_program() {
  local folder=$SLIPWAY_TOOLS/$1
  unpack_unless_present "$folder" "$@"
  [[ -x $folder/bin/$1 ]] && return
  mkdir -p "$folder/bin"
  # shellcheck disable=SC2016 # The variables are expanded by the generated script.
  printf '%s\n' '#!/bin/sh' 'usr=${0%/*}/../usr' \
    'for libraries in "$usr"/lib/*-linux-*; do export LD_LIBRARY_PATH="$libraries"; done' \
    'exec "$usr/bin/${0##*/}" "$@"' >"$folder/bin/$1"
  chmod +x "$folder/bin/$1"
}

find_debian_program() {
  has "$1" && return
  locked "$SLIPWAY_TOOLS/$1.lock" unpack_program "$@"
  PATH=$SLIPWAY_TOOLS/$1/bin:$PATH
}

# Puts on the PATH what the examples of docs/integrations.md need. conda-forge has no kcat.
find_kcat() {
  find_debian_program kcat librdkafka1 libyajl2 libsasl2-2
  find_debian_program jq libjq1 libonig5
}

# Argo CD runs its health scripts as Lua 5.1.
find_lua() {
  find_debian_program lua5.1 libreadline8
}

# Unpacks Glewlwyd, the OIDC provider that Debian has.
find_oidc_provider() {
  WITH_DEPENDENCIES=true locked "$SLIPWAY_TOOLS/glewlwyd.lock" unpack_program glewlwyd
}

# Unpacks Debian's Chromium with the packages that it needs and the machine lacks, and writes bin/chromium, which runs it.
unpack_chromium() {
  local folder=$SLIPWAY_TOOLS/chromium
  WITH_DEPENDENCIES=true unpack_unless_present "$folder" chromium fonts-inter-variable fonts-dejavu-core
  [[ -x $folder/bin/chromium ]] && return
  mkdir -p "$folder/bin"
  printf '%s\n' '<fontconfig><dir prefix="relative">usr/share/fonts</dir><dir>/usr/share/fonts</dir>' \
    '<include ignore_missing="yes">/etc/fonts/conf.d</include><cachedir prefix="xdg">fontconfig</cachedir></fontconfig>' >"$folder/fonts.conf"
  # shellcheck disable=SC2016 # The variables are expanded by the generated script.
  printf '%s\n' '#!/bin/sh' 'top=${0%/*}/..' 'export FONTCONFIG_FILE="$top/fonts.conf" LD_LIBRARY_PATH="$top/usr/lib/chromium"' \
    'for libraries in "$top"/lib/*-linux-* "$top"/usr/lib/*-linux-* "$top"/usr/lib/*-linux-*/pulseaudio; do' \
    '  LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$libraries' 'done' 'exec "$top/usr/lib/chromium/chromium" "$@"' >"$folder/bin/chromium"
  chmod +x "$folder/bin/chromium"
}

find_chromium() {
  has chromium && return
  locked "$SLIPWAY_TOOLS/chromium.lock" unpack_chromium
  PATH=$SLIPWAY_TOOLS/chromium/bin:$PATH
}

# Puts Helm and Compose on the PATH.
find_deployment_programs() {
  has helm && has docker-compose && return
  install_packages deploy "Helm and Docker Compose" "${DEPLOYMENT_PACKAGES[@]}"
  PATH=$SLIPWAY_TOOLS/deploy/bin:$PATH
}

find_actionlint() {
  has actionlint && return
  install_packages actionlint actionlint "$ACTIONLINT_PACKAGE"
  PATH=$SLIPWAY_TOOLS/actionlint/bin:$PATH
}

install_asyncapi_parser() {
  local folder=$SLIPWAY_TOOLS/asyncapi
  [[ -f $folder/.installed && $(<"$folder/.installed") == "$ASYNCAPI_PARSER" ]] && return
  say "Installing $ASYNCAPI_PARSER into $folder ..."
  rm -rf "$folder"
  mkdir -p "$folder"
  npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund "$ASYNCAPI_PARSER" </dev/null >"$folder.log" 2>&1 || {
    tail -n 20 "$folder.log" >&2
    fail "npm could not install $ASYNCAPI_PARSER; its output is in $folder.log"
  }
  printf '%s\n' "$ASYNCAPI_PARSER" >"$folder/.installed"
}

# The AsyncAPI Initiative's own parser, which runs on Node.js.
find_asyncapi_parser() {
  if ! has node || ! has npm; then
    install_packages nodejs "Node.js and npm" "$NODE_PACKAGE"
    PATH=$SLIPWAY_TOOLS/nodejs/bin:$PATH
  fi
  locked "$SLIPWAY_TOOLS/asyncapi.lock" install_asyncapi_parser
}

kubernetes_is_on_path() {
  local program
  for program in "${KUBERNETES_PROGRAMS[@]}"; do has "$program" || return 1; done
  [[ $(kube-apiserver --version) =~ v1\.([0-9]+) ]] && ((BASH_REMATCH[1] >= OLDEST_KUBERNETES_MINOR))
}

# The tests look in the tools folder first, then on the PATH.
find_kubernetes() {
  [[ ! -d $SLIPWAY_TOOLS/kubernetes ]] && kubernetes_is_on_path && return
  install_kubernetes
}

install_kubernetes() {
  install_packages kubernetes "Kubernetes 1.$OLDEST_KUBERNETES_MINOR or newer (${KUBERNETES_PROGRAMS[*]})" \
    "${KUBERNETES_PACKAGES[@]}"
}
