# Publishes a release for a tag such as v1.2.3, which must match VERSION in the Makefile.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
env:
  GH_TOKEN: ${{ github.token }}

jobs:
  draft:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: Check the tag
        run: test "$GITHUB_REF_NAME" = "v$(sh hooks/git/get-tama.sh --version)"
      - run: make dist
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes build/tama-*.tar.gz

  packages:
    needs: draft
    strategy:
      matrix:
        machine: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.machine }}
    steps:
      - uses: actions/checkout@v5
      - name: Build the packages, and test them in clean roots
        run: >-
          docker run --rm --privileged -v "$PWD:/tama" -w /tama debian:12
          sh -ec 'apt-get update -qq; apt-get install -qq -y make; make test-package'
      - run: gh release upload "$GITHUB_REF_NAME" build/package/tama*

  publish:
    needs: packages
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: gh release download "$GITHUB_REF_NAME" --dir release
      - run: sh .ci/package/finish.sh release "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - run: gh release upload "$GITHUB_REF_NAME" release/tama.rb release/SOURCES release/SHA256SUMS
      - run: gh release edit "$GITHUB_REF_NAME" --draft=false
