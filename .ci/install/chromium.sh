#!/bin/sh
# Debian's Chromium, which the tests of the pages drive through Playwright.
set -eu

if ! command -v chromium >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
fi
