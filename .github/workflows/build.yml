name: Build

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [packaging/**, pyproject.toml, .github/workflows/build.yml]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux build runs on its builder's glibc or a later one, so take the oldest Ubuntu that Qt allows.
          - os: ubuntu-latest
            container: ubuntu:22.04
          - os: windows-latest
          - os: macos-latest
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Linux' # before Python, whose libraries the bare container lacks
        run: bash .ci/install-packages
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
        env:
          # An empty folder in the container, since the Pythons that the runner has cached need the runner's glibc.
          AGENT_TOOLSDIRECTORY: ${{ matrix.container && '/opt/hostedtoolcache' || '' }}
      - if: runner.os == 'Windows'
        run: choco upgrade innosetup --yes --no-progress

      - run: python packaging/launch.py build

      - name: Install, smoke-test and remove the archive
        if: runner.os == 'Linux'
        run: |
          tar -xzf dist/regviz-*.tar.gz -C "$RUNNER_TEMP"
          "$RUNNER_TEMP/regviz/install.sh"
          xvfb-run --auto-servernum python packaging/smoke.py ~/.local/bin/regviz
          "$RUNNER_TEMP/regviz/install.sh" --remove
          test ! -L ~/.local/bin/regviz

      - name: Install, smoke-test and remove with the installer
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          function Complete($program, $arguments) {
            $process = Start-Process $program $arguments -Wait -PassThru
            if ($process.ExitCode) { throw "$program failed with code $($process.ExitCode)" }
          }
          $app = "$env:LOCALAPPDATA\Programs\regviz"
          $silently = '/VERYSILENT', '/SUPPRESSMSGBOXES'
          Complete (Get-Item dist\regviz-*-setup.exe).FullName $silently
          python packaging/smoke.py "$app\regviz.exe"
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Complete "$app\regvizw.exe" '--self-check'
          $opener = (Get-Item HKCU:\Software\Classes\regviz.scene\shell\open\command).GetValue('')
          if (-not $opener.Contains("$app\regvizw.exe")) { throw "Scenes open with $opener" }
          Complete "$app\unins000.exe" $silently
          if (Test-Path "$app\regviz.exe") { throw 'regviz was not removed' }

      - name: Smoke-test the app from the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach -nobrowse -mountpoint "$RUNNER_TEMP/image" dist/regviz-*.dmg
          ditto "$RUNNER_TEMP/image/regviz.app" "$RUNNER_TEMP/regviz.app"
          hdiutil detach -force "$RUNNER_TEMP/image"
          codesign --verify --deep --strict "$RUNNER_TEMP/regviz.app"
          python packaging/smoke.py "$RUNNER_TEMP/regviz.app/Contents/MacOS/regviz"

      - uses: actions/upload-artifact@v7
        with:
          name: regviz-${{ runner.os }}
          path: dist/regviz-*
          if-no-files-found: error
