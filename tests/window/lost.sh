#!/usr/bin/env bash
# However the window goes away, the outputs are written.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/window/display.sh
source "$tests/window/display.sh"

for loss in terminal connection window server; do
  rm -f stats.json trace.json
  open_window --stats stats.json --trace trace.json
  eventually moves 145 32 504
  case $loss in
    terminal) kill -HUP "$pid" ;;
    connection) xdotool windowkill "$window" ;;
    window) xdotool windowclose "$window" ;;
    server) kill "$x_server" ;;
  esac
  wait "$pid" || grep -q 'window was lost' err.txt || fail "$loss: $(cat err.txt)"
  holds stats.json '.frames.presented > 0'
  holds trace.json '.traceEvents | length > 10'
done
