#!/usr/bin/env bash
# Frameworks from npm, bundled, against Chromium's recorded order. Usage: frameworks.sh LOOPLAB
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/../expect.sh"

command -v node >/dev/null || skip "there is no Node"
[ -d "$tests/peers/node_modules/svelte" ] || skip "npm install has not run in tests/peers"

node "$tests/peers/frameworks.mjs" "$looplab"
