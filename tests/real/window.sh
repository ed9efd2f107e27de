#!/usr/bin/env bash
# Unchanged pages in real Chromium, in a real window, driven as a speaker would. With $SHOTS set to
# a folder, it saves the screen there along the way.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/real/browser.sh
source "$tests/real/browser.sh"
needs_browser
# shellcheck source=tests/window/display.sh
source "$tests/window/display.sh"

said() {
  grep -qF -- "$1" "${2:-out.txt}"
}

said_twice() {
  [ "$(grep -cF -- "$1" out.txt)" -ge 2 ]
}

shoot() {
  if [ -n "${SHOTS:-}" ]; then sleep "${2:-0}" && convert xwd:Xvfb_screen0 "$SHOTS/$1.png"; fi
}

# X Y WIDTH HEIGHT, in the page: whether any of some rows of it moves.
part_moves() {
  local y
  for y in $(seq "$2" 28 $(($2 + $4))); do row $((top + y)) $((left + $1)) "$3"; done >rows.txt
  sleep 0.25
  for y in $(seq "$2" 28 $(($2 + $4))); do row $((top + y)) $((left + $1)) "$3"; done | cmp -s - rows.txt && return 1
  return 0
}

part_stands() {
  ! part_moves "$@" && ! part_moves "$@"
}

click_at() {
  xdotool mousemove $((left + $1)) $((top + $2)) click 1
}

# X Y TEXT [FILE]: a window or a frame that has only just appeared may miss a click.
click_says() {
  said "${@:3}" || { click_at "$1" "$2" && sleep 0.2 && said "${@:3}"; }
}

# A canvas game of modules and a worker takes the mouse, the wheel and keys.
open_window --engine real game/index.html
eventually said 'ready 40'
points() { xdotool mousemove 200 200 click 1 click 5 && sleep 0.2 && said click && said 'wheel down'; }
eventually points
plays() { xdotool key Return && sleep 0.2 && said 'key Enter Enter 13'; }
eventually plays
xdotool key Left w
eventually said 'key ArrowLeft ArrowLeft 37'
eventually said 'key w KeyW 87'
read -r _ x y < <(grep click out.txt)
left=$((200 - x)) top=$((200 - y))
shoot game 1

# Saving a module of a frozen page starts it anew.
xdotool key alt+l
is_frozen() { cp out.txt before.txt && xdotool key Return && sleep 1 && cmp -s out.txt before.txt; }
eventually is_frozen
shoot game-frozen 0.7
echo 'console.log("saved");' >>game/physics.js
eventually said saved
close_window

# In a freeze only the CSS spinner turns, and a click waits for its end.
open_window --engine real spinner.html --stats stats.json
eventually said ready
spinner=(24 30 96 84) script=(392 30 96 84)
eventually part_moves "${script[@]}"
xdotool key l
eventually part_stands "${script[@]}"
eventually part_moves "${spinner[@]}"
click_at 100 205
shoot spinner-frozen 0.2
said saved && fail "a frozen page took a click"
xdotool key Escape
eventually said saved
eventually part_moves "${script[@]}"
page_row=$(row $((top + 300)) $((left + 600)) 50)
xdotool key space
# The page shrinks to make room for the trace's functions, with no further input.
has_shrunk() { [ "$(row $((top + 300)) $((left + 600)) 50)" != "$page_row" ]; }
eventually has_shrunk
eventually part_stands "${spinner[@]}"
shoot spinner-paused
close_window
holds stats.json '.work[0].how == "spin" and any(.long_tasks[]; .duration_ms >= 395 and .function != null)'

# With startTransition a key shows in the field before the list is done, and else only with it.
if has_react; then
  open_window --engine real react.html --stats stats.json
  eventually said ready
  eventually click_says 60 30 focus
  xdotool type a
  eventually said 'field "a"'
  shoot react-blocking 0.3
  click_at 280 32
  eventually said 'defers true'
  click_at 180 30
  eventually said 'focus a'
  xdotool type b
  eventually said 'list "ab"'
  shoot react-transition 0.3
  close_window
  [ "$(grep '"a' out.txt | xargs)" = 'list a field a field ab list ab' ] || fail "React printed: $(xargs <out.txt)"
  holds stats.json 'any(.interactions[]; .handling_ms >= 395) and any(.long_tasks[]; .duration_ms >= 395 and .function == "Row")'
fi

# A form: a select's list, a file's picker, a frame in another process, Tab, Space and Enter.
open_window --engine real form.html
eventually said ready
eventually click_says 240 60 'focus name'
click_at 80 20
eventually said 'focus option'
shoot select 0.3
click_at 80 140
eventually said 'size large'
click_at 360 20
eventually said 'pickers of files' err.txt
eventually click_says 240 20 'in the frame'
xdotool type 4
eventually said 'card 4'
click_at 240 60
eventually said_twice 'focus name'
xdotool key 5 Tab
eventually said 'focus gift'
xdotool key space Tab
eventually said 'focus button'
xdotool key Return
eventually said 'size=large&name=5&gift=on'
echo '<script>console.log("reloaded");</script>' >>form.html
eventually said reloaded
close_window

# Dialogs, links, a page that is not there, a crash of the browser, and starting anew.
cat >first.html <<'END'
<a href="second.html" target="_blank" style="position: fixed; inset: 0" onclick="console.log('got', prompt('Name?', 'Ad'))"></a>
<script>console.log('first');</script>
END
echo '<a href="third.html" style="position: fixed; inset: 0"></a><script>console.log("second");</script>' >second.html
open_window --engine real first.html
eventually said first
follow_link() { click_at 20 20 && sleep 0.5 && said "$@"; }
eventually follow_link 'Name?' err.txt
xdotool type a1
shoot prompt 0.3
xdotool key Return
eventually said 'got Ada1'
eventually said second
eventually follow_link 'cannot load third.html' err.txt
shoot missing 0.5
kill -KILL "$(pgrep -P "$pid" -f -- --remote-debugging-pipe)"
eventually said 'the browser was killed' err.txt
shoot killed 0.3
xdotool key BackSpace
eventually said_twice first
close_window

# Esc ends a task that keeps opening dialogs. A browser that then hangs does not keep the statistics.
echo '<script>setTimeout(() => { setTimeout(() => console.log("free")); for (;;) alert("again"); });</script>' >nagging.html
open_window --engine real nagging.html --stats hung.json
eventually said again err.txt
escapes() { xdotool key Escape && sleep 0.1 && said free; }
eventually escapes
kill -STOP "$(pgrep -P "$pid" -f -- --remote-debugging-pipe)"
close_window
holds hung.json '.exact_from_ms == null and (.long_tasks | length) > 0'
expect_all_gone
