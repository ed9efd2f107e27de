#!/usr/bin/env bash
# Frameworks from npm, bundled, against Chromium's recorded order. Usage: frameworks.sh LOOPLAB
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/../expect.sh"

command -v node >/dev/null || skip "there is no Node"
[ -d "$tests/peers/node_modules/svelte" ] || skip "npm install has not run in tests/peers"

node "$tests/peers/frameworks.mjs" "$looplab"

"$looplab" run react-batching 2>&1 | grep -q 'npm install react' || fail "the example does not ask for React"
cd "$tests/peers"
"$looplab" run react-batching 2>/dev/null | grep -v DevTools | paste -sd '|' - >"$folder/batching.txt"
grep -qx 'render 0|handler sees Count: 0|render 3|microtask sees Count: 3' "$folder/batching.txt" ||
  fail "the example printed $(cat "$folder/batching.txt")"
