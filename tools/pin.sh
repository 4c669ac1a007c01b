#!/usr/bin/env bash
# Pins the newest Python packages that pyproject.toml allows. Needs uv.
set -euo pipefail
cd "$(dirname "$0")/.."
compile() {
  uv pip compile pyproject.toml --quiet --universal --python-version 3.12 \
    --no-header --no-annotate --extra notebook --group dev "$@"
}
compile > requirements.txt
compile --extra profile --extra trax --constraint requirements.txt |
  grep -vxFf requirements.txt > requirements-extras.txt
