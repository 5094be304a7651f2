#!/usr/bin/env bash
# Installs actionlint, and the shellcheck that it calls, for the tests of the workflows that `init` writes.
set -euo pipefail

tools="${GOLDGATE_TOOLS:-.tools}"

if [ ! -x "$tools/actionlint/bin/actionlint" ] || [ ! -x "$tools/actionlint/bin/shellcheck" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "actionlint is installed from conda-forge with micromamba, which is not on PATH. Install it first." >&2
        exit 1
    fi
    mkdir -p "$tools"
    micromamba create --yes --quiet --prefix "$(realpath "$tools")/actionlint" --channel conda-forge actionlint shellcheck
fi
