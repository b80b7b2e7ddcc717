# The tests and the Action, on hosted machines. .ci/run is the fuller check, and needs Debian.
name: test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        machine: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.machine }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./hooks/git/action
      - run: make test
