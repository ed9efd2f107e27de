#!/usr/bin/env bash
# The step view in a real window, with a clicker and a mouse.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/window/display.sh
source "$tests/window/display.sh"

SCRUBBER=618 # a row that only its mark crosses

differs_from() {
  [ "$(row $SCRUBBER)" != "$1" ]
}

is_again() {
  ! differs_from "$1"
}

echo "button.onclick = function clicked() { console.log('clicked'); };" >a.js
empty=$(row $SCRUBBER)
open_window a.js --view steps --panel page --steps table.md
# The page stands alone, with its button at the top left.
eventually differs_from "$empty"
button_row=60
eventually stands_still $button_row
xdotool mousemove 90 $button_row click 1 mousemove 1270 2 key p key p
eventually stands_still $SCRUBBER
xdotool key Home
eventually stands_still $SCRUBBER
first=$(row $SCRUBBER)
xdotool key Next
eventually differs_from "$first"
xdotool key Prior
eventually is_again "$first"
xdotool mousemove 1000 640 click 1 mousemove 1270 2
eventually differs_from "$first"
close_window
grep -q 'console.log<br>clicked' table.md || fail "the click is not in the run: $(cat table.md)"
