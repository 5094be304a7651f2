#!/bin/sh
# Small programs that the tests of the docs, of TLS and of the generated CI jobs call.
set -eu

for program in curl git jq openssl; do
    if ! command -v "$program" >/dev/null; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$program"
    fi
done
