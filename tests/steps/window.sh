#!/usr/bin/env bash
# The step view in a real window, with a clicker and a mouse.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/window/display.sh
source "$tests/window/display.sh"

# There is a panel inside the margin, so the steps have been recorded.
has_steps() {
  [ "$(row 300 22 1)" != "$(row 300 4 1)" ]
}

# Y CHECKSUM
differs() {
  [ "$(row "$1")" != "$2" ]
}

is_again() {
  ! differs "$@"
}

differs_at_the_end() {
  xdotool key End
  differs "$@"
}

cat >a.js <<'JS'
button.onclick = function clicked() {
  box.style.cssText = 'height: 200px; background: teal';
  console.log('clicked');
};
JS

# A row that only the scrubber's mark crosses.
mark=618
open_window a.js --view steps
eventually has_steps
eventually stands_still $mark
first=$(row $mark)
xdotool key Next
eventually differs $mark "$first"
xdotool key Prior
eventually is_again $mark "$first"
xdotool mousemove 1000 640 click 1 mousemove 1270 2
eventually differs $mark "$first"
xdotool key Home
eventually is_again $mark "$first"
close_window

# The page stands alone, with its button at the top left and the box below.
open_window a.js --view steps --panel page --steps table.md
eventually has_steps
eventually stands_still 200
blank=$(row 200)
xdotool mousemove 90 80 click 1 mousemove 1270 2
eventually differs_at_the_end 200 "$blank"
close_window
grep -q 'console.log<br>clicked' table.md || fail "the click is not in the run: $(cat table.md)"

# This takes until the limit on real time to record. Its first steps are shown meanwhile, and neither
# a screenshot nor closing waits for the rest.
echo 'for (;;) "x".repeat(1e6).split("y");' >slow.js
open_window slow.js --view steps --steps slow.md
eventually has_steps
xdotool key s
eventually test -e looplab-001.png
close_window
grep -q 'the time that there was' slow.md || fail "it waited for the steps: $(tail -1 slow.md)"
