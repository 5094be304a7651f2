#!/usr/bin/env bash
# Installs llama.cpp and a 135M-parameter chat model, for the tests that need a real model server.
# With --vision it adds the model for the one test of images, which is too slow for CI.
set -euo pipefail

tools="${GOLDGATE_TOOLS:-.tools}"

install_model() {
    local repository="$1" output="$tools/models/$2.gguf" download="$tools/models/$2"
    [ -f "$output" ] && return
    .venv/bin/hf download --quiet "$repository" --local-dir "$download" \
        config.json model.safetensors tokenizer.json tokenizer_config.json "${@:3}"
    .venv/bin/python tests/support/to_gguf.py "$download" "$output"
    rm -r "$download"
}

mkdir -p "$tools/models"
if [ ! -x "$tools/llama/bin/llama-server" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "llama.cpp is installed from conda-forge with micromamba, which is not on PATH. Install it first." >&2
        exit 1
    fi
    micromamba create --yes --quiet --prefix "$(realpath "$tools")/llama" --channel conda-forge 'llama.cpp=9222=cpu*'
fi
install_model HuggingFaceTB/SmolLM2-135M-Instruct smollm2
if [ "${1:-}" = --vision ]; then
    install_model HuggingFaceTB/SmolVLM-256M-Instruct smolvlm preprocessor_config.json
fi
