#!/usr/bin/env bash
# Installs the named peers, each in an environment of its own under .tools/peers/.
# Usage, from the repository root: benchmarks/peers/install.sh pydantic-evals inspect deepeval promptfoo
set -euo pipefail

mkdir -p "${GOLDGATE_TOOLS:-.tools}/peers"
peers="$(realpath "${GOLDGATE_TOOLS:-.tools}/peers")"

pinned() {
    case "$1" in
        pydantic-evals) echo pydantic-evals==2.82.0 ;;
        inspect) echo inspect-ai==0.3.298 openai==3.76.1 ;;
        deepeval) echo deepeval==4.3.1 ;;
        promptfoo) echo promptfoo@0.126.0 ;;
        *) echo "Unknown peer $1. Choose from pydantic-evals, inspect, deepeval and promptfoo." >&2 && exit 1 ;;
    esac
}

install_from_pypi() {
    "${PYTHON:-python3}" -m venv --clear "$1"
    read -ra packages <<<"$2"
    "$1/bin/pip" install --quiet --disable-pip-version-check "${packages[@]}"
}

install_from_npm() {
    if [ ! -x "$1/bin/node" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "promptfoo's Node.js is installed from conda-forge with micromamba, which is not on PATH." >&2
            exit 1
        fi
        micromamba create --yes --quiet --prefix "$1" --channel conda-forge 'nodejs=24'
    fi
    # Install scripts would download browsers and model runtimes that no workload uses.
    PATH="$1/bin:$PATH" npm install --global --prefix "$1" --ignore-scripts --no-audit --no-fund \
        --no-update-notifier --loglevel error "$2"
}

for name in "$@"; do
    package="$(pinned "$name")"
    folder="$peers/$name"
    [ "$(cat "$folder/installed" 2>/dev/null)" = "$package" ] && continue
    echo "Installing $package" >&2
    if [ "$name" = promptfoo ]; then
        install_from_npm "$folder" "$package"
    else
        install_from_pypi "$folder" "$package"
    fi
    echo "$package" >"$folder/installed"
done
