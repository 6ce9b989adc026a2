# Publishes the archive, the image, the chart and the contracts jar when a tag such as v0.1.0 is pushed.
name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "25"

      - name: Check the tag
        run: |
          source scripts/lib/release.sh
          version=$(ROOT=. version)
          if [[ $GITHUB_REF_NAME != "v$version" || $version == *-SNAPSHOT ]]; then
            echo "::error::The tag is $GITHUB_REF_NAME, and the sources are $version. They must agree, and not be a snapshot."
            exit 1
          fi
          echo "VERSION=$version" >>"$GITHUB_ENV"
          echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}" >>"$GITHUB_ENV"

      - name: Test
        run: scripts/test

      - name: Build the files
        run: scripts/release "$IMAGE"

      - name: Push the image and the chart
        env:
          TOKEN: ${{ github.token }}
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          scripts/images --push --name "$IMAGE:$VERSION" --platforms linux/amd64,linux/arm64
          helm push "target/release/slipway-$VERSION.tgz" "oci://${IMAGE%/*}/charts"

      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release create "$GITHUB_REF_NAME" target/release/* --verify-tag \
            --notes "The image is $IMAGE@$(<apps/cli/target/jib-image.digest). Read CHANGELOG.md before you upgrade."
