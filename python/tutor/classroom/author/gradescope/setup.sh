#!/usr/bin/env bash
# Gradescope runs this once, to build its image. It makes an environment without TensorFlow.
set -euo pipefail
source_dir=$(cd "$(dirname "$0")" && pwd)

python=
for name in python3 python3.13 python3.12 python3.11; do
  if "$name" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    python=$name
    break
  fi
done
if [ -z "$python" ]; then
  # Ubuntu 22.04 has Python 3.10 by default, and newer ones lack the module venv.
  python=python3
  python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y "$python" "$python-venv"
fi

"$python" -m venv "$source_dir/venv"
"$source_dir/venv/bin/python" -m pip install --quiet -r "$source_dir/requirements.txt"
