#!/usr/bin/env bash
# Real agent frameworks and their instrumentation, which the tests run against a scripted model.
set -euo pipefail

tools="${GOLDGATE_TOOLS:-.tools}"
apps=tests/tracing/apps

.venv/bin/pip install --quiet --constraint constraints.txt --editable '.[agents]'

# opentelemetry-instrumentation pins an older patch release of the API than we do, so these stay out of .venv.
if ! cmp -s "$apps/instrumentation.txt" "$tools/instrumentation/installed.txt"; then
    rm -rf "$tools/instrumentation"
    .venv/bin/pip install --quiet --no-deps --target "$tools/instrumentation" --requirement "$apps/instrumentation.txt"
    cp "$apps/instrumentation.txt" "$tools/instrumentation/installed.txt"
fi

if ! cmp -s "$apps/vercel/package-lock.json" "$tools/vercel-ai/package-lock.json" || [ ! -d "$tools/vercel-ai/node_modules" ]; then
    if ! command -v npm >/dev/null; then
        echo "The Vercel AI SDK is installed with npm, which is not on PATH. Install Node.js 20 or later first." >&2
        exit 1
    fi
    mkdir -p "$tools/vercel-ai"
    cp "$apps"/vercel/package*.json "$tools/vercel-ai/"
    npm ci --prefix "$tools/vercel-ai" --silent --no-audit --no-fund --ignore-scripts
fi
