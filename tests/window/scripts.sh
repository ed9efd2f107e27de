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
echo "console.log('corrected');" >a.js
eventually said corrected

if command -v xclip >/dev/null; then
  echo "console.log('pasted', 6 * 7);" | xclip -selection clipboard >/dev/null 2>&1
  pasted() { xdotool key ctrl+v && sleep 0.3 && said "$1"; }
  eventually pasted 'pasted 42'
  echo '<p id="word">page</p><script>console.log("pasted", word.textContent)</script>' | xclip -selection clipboard >/dev/null 2>&1
  eventually pasted 'pasted page'
  # So much comes in pieces.
  { printf 'const text = "%01500000d";\n' 0 && echo "console.log('long', text.length);"; } | xclip -selection clipboard >/dev/null 2>&1
  eventually pasted 'long 1500000'
else
  echo "left out: there is no xclip"
fi

drop=$(dirname "$looplab")/tests/window/drop
if [ -x "$drop" ]; then
  timeout 60 "$drop" "$window" $'function dropped() {\r\n  return 6 * 7; // the answer\n}\nconsole.log("dropped", dropped());'
  eventually said 'dropped 42'
  timeout 60 "$drop" "$window" $'<p id="word">page</p>\r\n<script>\r\nconsole.log("dropped", word.textContent);\r\n</script>'
  eventually said 'dropped page'
else
  echo "left out: dropping text needs Xlib"
fi
close_window

# What a page links or imports runs it again too, even if it was missing or broken.
echo '<link rel="stylesheet" href="look.css"><p id="p"></p><script type="module" src="main.js"></script>' >page.html
echo "import { word } from './word.js'; console.log(word, getComputedStyle(p).opacity);" >main.js
echo 'p { opacity: 0.5 }' >look.css
open_window page.html
eventually said word.js err.txt
echo "export const word = 'first';" >word.js
eventually said 'first 0.5'
echo 'p { opacity: 0.25 }' >look.css
eventually said 'first 0.25'
echo 'export const = ;' >word.js
eventually said 'word.js:1:' err.txt
echo "export const word = 'second';" >word.js
eventually said 'second 0.25'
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

# The clicker works even while the text field has the focus, and words can still be typed.
printf 'demo\nnext\nscript=two.js\n' >talk.cues
open_window --cues talk.cues
eventually moves 145 32 504
ground=$(row 2 0 8)
is_blank() { [ "$(row 2 0 8)" != "$ground" ]; }
is_shown() { ! is_blank; }
xdotool mousemove 300 375 click 1
for key in b period; do
  xdotool key $key
  eventually is_blank
  xdotool key $key
  eventually is_shown
done
sleep 1
xdotool key --delay 0 b o b alt+u Right
eventually said two
close_window
[ "$(sed -n 's/.*key=//p' looplab-001.cues | xargs)" = 'b o b' ] || fail "typed: $(cat looplab-001.cues)"
