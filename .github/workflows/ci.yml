name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    # The runner has Chrome, Firefox and their drivers. micromamba brings the other runtimes.
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/tensorprep
          key: tools-${{ hashFiles('Cargo.lock', 'scripts/toolchain.mjs') }}
      - run: .ci/run
