name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          # The image, not the runner, decides which glibc users need.
          - runner: ubuntu-24.04
            target: x86_64-unknown-linux-gnu
            container: quay.io/pypa/manylinux_2_28_x86_64
          - runner: ubuntu-24.04-arm
            target: aarch64-unknown-linux-gnu
            container: quay.io/pypa/manylinux_2_28_aarch64
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/release-tools
      - run: scripts/release/build-target.sh "$GITHUB_REF_NAME" "$TARGET"
        env:
          CODESIGN_CERTIFICATE: ${{ runner.os == 'macOS' && secrets.CODESIGN_CERTIFICATE || '' }}
          CODESIGN_CERTIFICATE_PASSWORD: ${{ runner.os == 'macOS' && secrets.CODESIGN_CERTIFICATE_PASSWORD || '' }}
          CODESIGN_IDENTITY: ${{ secrets.CODESIGN_IDENTITY }}
      - if: runner.os == 'macOS'
        run: scripts/release/notarise.sh "target/distrib/postbox-$TARGET/postbox"
        env:
          NOTARY_KEY: ${{ secrets.NOTARY_KEY }}
          NOTARY_KEY_ID: ${{ secrets.NOTARY_KEY_ID }}
          NOTARY_ISSUER: ${{ secrets.NOTARY_ISSUER }}
      - uses: actions/upload-artifact@v7
        with:
          name: target-${{ matrix.target }}
          if-no-files-found: error
          path: |
            target/distrib/*.tar.gz
            target/distrib/*.whl
            target/distrib/*-dist-manifest.json

  installers:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./.github/actions/release-tools
      - uses: actions/download-artifact@v8
        with:
          pattern: target-*
          merge-multiple: true
          path: target/distrib
      - run: scripts/release/build-installers.sh "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v7
        with:
          name: release-assets
          if-no-files-found: error
          path: target/release-assets

  check:
    needs: installers
    strategy:
      matrix:
        runner: [macos-latest, macos-15-intel, ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: release-assets
          path: target/release-assets
      - run: pipx install uv
      - run: scripts/release/check-installers.sh target/release-assets

  draft:
    needs: check
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: release-assets
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md." ./*
        env:
          GH_TOKEN: ${{ github.token }}
