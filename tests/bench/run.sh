#!/usr/bin/env bash
# Runs one benchmark, or one comparison with a real engine. docs/figures.md has the methods.
#   run.sh BUILD_FOLDER [NAME [ARGS]]
set -euo pipefail

bench=$(cd "$(dirname "$0")" && pwd)
peers=$bench/../peers
build=$(cd "${1:?usage: run.sh BUILD_FOLDER [NAME [ARGS]]}" && pwd)
name=${2:-speed}
shift $(($# > 1 ? 2 : 1))

case $name in
  speed | host | scale | costs | window | chromium | real-node) exec node "$bench/$name.mjs" "$build" "$@" ;;
  cures | pages | server | traces | parity | members) exec node "$peers/$name.mjs" "$build/looplab" "$@" ;;
  browser) exec node "$peers/compare.mjs" --vocabulary web "$build/looplab" "$@" ;;
  node) exec node "$peers/compare.mjs" --vocabulary node "$build/looplab" "$@" ;;
esac
cat >&2 <<'END'
usage: ./dev bench [NAME [ARGS]]
  speed [WORD]    the loop's own work, beside libuv, Node and Chromium (the default)
  host [WORD]     the host's share of the time in events, streams, Buffer and DOM changes
  scale [WORD]    drawing, exports and script APIs, at their usual size and at ten times that
  window [WORD]   an idle minute, CPU use, and the time that Esc takes
  chromium [WORD] a real page: its picture, a click, Esc, overhead, start, ten minutes of memory
  real-node [WORD] the load beside autocannon, the overhead of the probe, 2,000 clients
  costs [WORD]    the virtual clock, beside V8 and Chromium; the word fit refits its table
  cures           every way to schedule work, beside Chromium
  browser, node   2,000 random programs, beside Chromium or Node
  pages           500 random pages, beside Chromium
  server          the modelled server, beside a real Node server
  traces          traces, beside DevTools' parser
  parity          the APIs of the model, beside Chromium and Node
  members         whether the lists of real member names are whole
A WORD chooses the rows whose names contain it.
END
exit 2
