name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, so that the programs start on every newer one.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      # The programs hold the starter vault's files, byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      # This is `make dist`, for runners with no make.
      - run: cargo build --release --locked --workspace --bins && scripts/dist.sh
        env:
          AWS_LC_SYS_PREBUILT_NASM: "1"
      - name: Check that the tag names this version
        run: ls dist/ai-employee-"${GITHUB_REF_NAME#v}"-*.tar.gz
      - name: Run the whole job
        run: PATH=$PWD/target/release:$PATH examples/demo.sh
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist

  release:
    needs: build
    # The cloud run needs only Linux's package, so another system's failure does not hold it back.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: ls ./*-Linux-*.tar.gz && gh release create "$GITHUB_REF_NAME" ./* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
