#!/usr/bin/env bash
# Scripts in a real window: reloading, errors, stopping, pasting, and the clicker.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
has_scripts || skip "this build runs no scripts"
# shellcheck source=tests/window/display.sh
source "$tests/window/display.sh"

said() {
  grep -qF -- "$1" "${2:-out.txt}"
}

ticks() {
  local before
  before=$(grep -c tick out.txt)
  sleep 0.3
  [ "$(grep -c tick out.txt)" -gt "$before" ]
}

echo "setInterval(() => console.log('tick'), 50); onkeydown = (event) => { console.log('key', event.key); for (;;); };" >a.js
open_window a.js
eventually said tick
xdotool key Return
eventually said 'key Enter'
ticks && fail "timers ran during an endless loop"
xdotool key Escape
eventually ticks

# A version that cannot run leaves the last good one running.
echo 'let = = 1;' >a.js
eventually said 'a.js:1:' err.txt
eventually ticks
printf '\nmissing();\n' >a.js
eventually said 'a.js:2:' err.txt
eventually ticks
echo "console.log('mended');" >a.js
eventually said mended

if command -v xclip >/dev/null; then
  echo "console.log('pasted', 6 * 7);" | xclip -selection clipboard >/dev/null 2>&1
  pasted() { xdotool key ctrl+v && sleep 0.2 && said 'pasted 42'; }
  eventually pasted
fi
close_window

echo "console.log('one');" >one.js
echo "console.log('two');" >two.js
printf 'script=one.js\nnext\nscript=two.js\n' >talk.cues
open_window --cues talk.cues
eventually said one
xdotool key F5 Escape Next
eventually said two
xdotool key Prior
went_back() { [ "$(xargs <out.txt)" = 'one two one' ]; }
eventually went_back
close_window
