#!/usr/bin/env bash
# Installs the built wheel, and then the git repository, into a clean environment outside the checkout.
set -euo pipefail
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

.venv/bin/python -m build --outdir "$scratch/dist" > /dev/null
.venv/bin/python -m venv "$scratch/venv"
cd "$scratch"
export PATH="$scratch/venv/bin:$PATH"

use_it() {
  mkdir "$1"
  (
    cd "$1"
    goldgate init
    goldgate run --report report.html > /dev/null
    goldgate promote
    goldgate gate --strict
    goldgate validate builtin:safety
  )
}

pip install --quiet --constraint "$checkout/constraints.txt" dist/*.whl
use_it from-wheel

pip uninstall --quiet --yes goldgate
pip install --quiet --constraint "$checkout/constraints.txt" "git+file://$checkout"
use_it from-git
