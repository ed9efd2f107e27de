#!/usr/bin/env bash
# The demo in a real window, with real keys and clicks. It checks order and pixels, not timings.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/window/display.sh
source "$tests/window/display.sh"

frame_box=(145 32 504) compositor_box=(313 32 504) button_text=(375 32 156) field_text=(375 200 248)
timeline=(476 130 1110) corner=(2 0 8)

open_window --stats stats.json
eventually moves "${frame_box[@]}"
button=$(row "${button_text[@]}")
field=$(row "${field_text[@]}")

xdotool key l
eventually stands_still "${frame_box[@]}"
eventually moves "${compositor_box[@]}"
eventually moves "${timeline[@]}"
xdotool mousemove 100 375 click 1 click 1 mousemove 300 375 click 1 type 'a4s'
stands_still "${frame_box[@]}" || fail "the page moved during the freeze"
[ "$(row "${button_text[@]}")$(row "${field_text[@]}")" = "$button$field" ] || fail "a frozen page answered input"

# Keys type into the field, so only Alt makes S a screenshot.
[ ! -e looplab-001.png ] || fail "a typed s took a screenshot"
xdotool key alt+s
eventually test -e looplab-001.png
xdotool key Escape
eventually moves "${frame_box[@]}"
[ "$(row "${button_text[@]}")" != "$button" ] || fail "the clicks did not reach the button"
[ "$(row "${field_text[@]}")" != "$field" ] || fail "the keys did not reach the field"

xdotool key 4 s u
eventually test -e looplab-002.png -a -e looplab-001.cues
[ "$(sed -n 's/^[0-9.]*ms: //p' looplab-001.cues | xargs)" = "demo spin press=button release=button \
press=button release=button press=field release=field key=a key=4 key=s key=Escape stop long=1000ms" ] ||
  fail "the run was not saved in order: $(cat looplab-001.cues)"

xdotool key space
eventually stands_still "${timeline[@]}"
ground=$(row "${corner[@]}")
is_blank() { [ "$(row "${corner[@]}")" != "$ground" ]; }
xdotool key F5 Escape period
eventually is_blank
xdotool key period space x
eventually stands_still "${frame_box[@]}"

# A frozen page does not keep its window from closing.
close_window
holds stats.json '(.work | map(.how)) == ["spin", "long", "starve"] and .frames.dropped > 0'
holds stats.json '(.interactions | map(.type)) == ["click", "click", "click", "key", "key", "key", "key"]'
holds stats.json '(.interactions[0] | .at_ms + .input_delay_ms) >= (.long_tasks[0] | .start_ms + .duration_ms - 0.01)'

# On one thread, everything freezes; the work ends by itself, and the click's delay is not made up.
open_window --single-thread --stats stats.json
eventually moves "${compositor_box[@]}"
xdotool key l
eventually stands_still "${compositor_box[@]}"
xdotool mousemove 100 375 click 1
eventually moves "${compositor_box[@]}"
close_window
holds stats.json '.work[0].finished and .frames.dropped > 0 and (.interactions | map(.input_delay_ms)) == [null]'

# With SDL's renderer, as on a real display, and after a sleep.
SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0 open_window --stats stats.json
eventually moves "${frame_box[@]}"
kill -STOP "$pid"
sleep 1
kill -CONT "$pid"
eventually moves "${frame_box[@]}"
close_window
holds stats.json '.frames.missed >= 50'
