# shellcheck shell=bash
# Functions for the scripts that build a release. The caller must have sourced tools.sh.

# Prints the commit of these sources, or "unknown". `git archive` writes it into apps/packaging/commit.
commit() {
  local id
  if [[ -e $ROOT/.git ]] && id=$(git -C "$ROOT" describe --always --abbrev=12 --dirty --exclude '*' 2>/dev/null); then
    printf '%s' "$id"
  elif [[ -f $ROOT/apps/packaging/commit && $(<"$ROOT/apps/packaging/commit") =~ ^[0-9a-f]{12} ]]; then
    printf '%s' "${BASH_REMATCH[0]}"
  else
    printf unknown
  fi
}

# Prints the version of these sources. A test holds the chart to Maven's version.
version() {
  sed -n 's/^appVersion: //p' "$ROOT/helm/slipway/Chart.yaml"
}

checksums() {
  if has sha256sum; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

# build_release MAVEN_ARGUMENT...: builds the CLI without linters or tests. Only errors are printed.
build_release() {
  find_maven
  locked "$BUILD/build.lock" build_release_alone "$@"
}

build_release_alone() {
  # The stamp tells scripts/test that these classes were not linted. Its old date makes scripts/slipway build again.
  touch -t 198001010000 "$QUICK_BUILD_STAMP"
  # Deleting first keeps stale files out of the release, and lets a running command keep the jars that it has open.
  rm -rf "$ROOT"/{contracts,{libs,services,apps,testing}/*}/target/classes "$BUILD/slipway-cli.jar" "${BUILD:?}/lib"
  maven -Dquick -Dmaven.test.skip "-Dbuild.commit=$(commit)" --projects apps/cli --also-make "$@" package \
    </dev/null >"$BUILD/build.log" 2>&1 || {
    tail -n 30 "$BUILD/build.log" >&2
    fail "the build failed; its output is in $BUILD/build.log"
  }
}
