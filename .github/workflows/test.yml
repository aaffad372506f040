name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # With no argument, it installs what rust-toolchain.toml names.
      - run: rustup toolchain install
      - run: cargo test --workspace
