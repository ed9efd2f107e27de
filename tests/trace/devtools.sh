#!/usr/bin/env bash
# Traces of real Chromium and a profile of Node, read by looplab and by DevTools' parser.
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/../expect.sh"

command -v chromium chromium-browser google-chrome >/dev/null || skip "there is no Chromium"
command -v node >/dev/null || skip "there is no Node"
[ -d "$tests/peers/node_modules/@paulirish/trace_engine" ] || skip "npm install has not run in tests/peers"

node "$tests/peers/traces.mjs" --only 'behind a spinner|click during a freeze|profile of Node' --keep . "$looplab"
for trace in chromium*spinner*.json; do
  expect_stats '.missing == null and .frames.frozen + .frames.dropped > 0
    and (.long_tasks | max_by(.duration_ms).function) == .blocked_by[0].function
    and any(.blocked_by[]; .function == "saveToDatabase" and .file == "shop.js" and .line == 3)' "$trace"
  "$looplab" run "$trace" --shot shown.svg >/dev/null
  for word in saveToDatabase sortRows checkout Compositor '<image'; do
    grep -q "$word" shown.svg || fail "$trace is drawn without $word"
  done
done
grep -q '"forced":true' chromium*.again.json || fail "no layout was found to be forced"
