#!/usr/bin/env bash
# Runs the installed promptfoo with no network, keeping its state in the working directory.
set -euo pipefail

here="$(cd "$(dirname "$0")" && pwd)"
installed="${GOLDGATE_TOOLS:-$here/../../.tools}/peers/promptfoo"
set -a
. "$here/quiet.env"
PROMPTFOO_CONFIG_DIR="$PWD/.promptfoo"
NODE_OPTIONS="--require \"$here/offline.cjs\""
PATH="$installed/bin:$PATH"
exec "$installed/bin/promptfoo" "$@"
