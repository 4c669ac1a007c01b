# NOT YET RUN. actionlint checks this file, but no GitHub runner has executed it.
name: demo
on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
permissions:
  contents: read
jobs:
  demo:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Set up, train in Python and in R, and compare the logs
        run: python run.py demo
      - name: Check the set-up
        run: python run.py exec tutor doctor
      - name: Keep the details of a set-up that failed
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: set-up-${{ matrix.os }}
          path: ~/.cache/tutor/set-up.log
          include-hidden-files: true
