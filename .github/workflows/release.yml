name: Release

# A tag publishes. A manual run builds and tests the same files, and publishes nothing.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  DENO_VERSION: 2.9.6

jobs:
  source:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
      - run: .ci/run

  binary:
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, os: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, os: macos-15-intel }
          - { target: aarch64-apple-darwin, os: macos-15 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - name: Install PostgreSQL
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y postgresql
      - name: Install PostgreSQL
        if: runner.os == 'macOS'
        run: |
          brew install postgresql@17
          echo "LOOPS_TEST_PG_BIN=$(brew --prefix postgresql@17)/bin" >>"$GITHUB_ENV"
      - run: deno task compile --target "$TARGET" --out "$RUNNER_TEMP/release"
      - name: Run the artifact suite, with the bundles gone
        run: |
          rm -r dist
          LOOPS_BIN="$RUNNER_TEMP/release/loops-$TARGET" deno task test:artifact
      - uses: actions/upload-artifact@v4
        with:
          name: loops-${{ matrix.target }}
          path: ${{ runner.temp }}/release/loops-${{ matrix.target }}
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [source, binary]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/download-artifact@v4
        with:
          path: dist/publish
          merge-multiple: true
      - name: Add the npm package, the installer, the checksums and the formula
        run: |
          npm pack --pack-destination dist/publish
          cp install.sh dist/publish
          cd dist/publish
          sha256sum -- * >../SHA256SUMS
          mv ../SHA256SUMS .
          deno run -A -q ../../packaging/homebrew.ts SHA256SUMS >loops.rb
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/publish/*
        env:
          GH_TOKEN: ${{ github.token }}
