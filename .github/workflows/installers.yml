name: Installers

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          cache: npm
      - run: sudo apt-get update && sudo apt-get install -y nginx-light poppler-utils
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          cache: npm
      - run: npm ci

      - name: Add DuckDB for Intel Macs
        if: runner.os == 'macOS'
        run: |
          version=$(node -p "require('./package.json').dependencies['@duckdb/node-bindings']")
          npm install --no-save --force --ignore-scripts "@duckdb/node-bindings-darwin-x64@$version"

      - name: Build the installers
        env:
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.MAC_CSC_LINK || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.MAC_CSC_KEY_PASSWORD || '' }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          WIN_CSC_LINK: ${{ secrets.WIN_CSC_LINK }}
          WIN_CSC_KEY_PASSWORD: ${{ secrets.WIN_CSC_KEY_PASSWORD }}
        run: |
          # An absent secret arrives as an empty value, which electron-builder would take for a path.
          for name in CSC_LINK WIN_CSC_LINK; do [ -n "${!name}" ] || unset "$name"; done
          npx electron-builder --publish never --config.extraMetadata.homepage="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"

      - name: Audit, print and export in the packaged app
        env:
          NEEDS_ELECTRON: "1"
        run: |
          if [ "$RUNNER_OS" = Linux ]; then
            # Ubuntu otherwise denies Electron's sandbox the user namespaces that it needs.
            sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
            xvfb-run --auto-servernum npx vitest run real-electron
          else
            npx vitest run real-electron
          fi

      - uses: actions/upload-artifact@v7
        with:
          name: sitewalk-${{ runner.os }}
          path: release/Sitewalk-*
          if-no-files-found: error
