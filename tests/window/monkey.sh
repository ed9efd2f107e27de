#!/usr/bin/env bash
# A seeded monkey in a real window. Usage: monkey.sh LOOPLAB [SECONDS [SEED]]
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/window/display.sh
source "$tests/window/display.sh"

RANDOM=${3:-1}
keys=(1 2 3 4 5 m t c y g i w r l x h j k k p d b Tab Tab Escape Escape Escape space BackSpace Up Down shift+Left
  shift+Right Left Right Next Prior Home End n q v o a z 6 7 9 0 bracketleft bracketright plus minus question F5 Return)
versions=('console.log(1);' 'for (;;);' 'let = ;' 'setInterval(() => box.append("x"), 5);' 'throw 1;'
  '(function f() { queueMicrotask(f); })();' 'button.onclick = () => requestAnimationFrame(() => {});')

for subject in '' a.js; do
  if [ -n "$subject" ] && ! has_scripts; then break; fi
  echo "${versions[0]}" >a.js
  open_window ${subject:+"$subject"}
  for ((end = SECONDS + ${2:-8} / 2; SECONDS < end; )); do
    key=${keys[RANDOM % ${#keys[@]}]}
    case $((RANDOM % 20)) in
      0) xdotool windowsize "$window" $((480 + RANDOM % 800)) $((270 + RANDOM % 450)) ;;
      1) xdotool keydown "$key" sleep "0.$((RANDOM % 9))" keyup "$key" ;;
      2) echo "${versions[RANDOM % ${#versions[@]}]}" >a.js ;;
      3 | 4 | 5) xdotool mousemove $((RANDOM % 1280)) $((RANDOM % 720)) click $((1 + RANDOM % 5)) ;;
      6) xdotool mousedown 1 mousemove $((RANDOM % 1280)) $((RANDOM % 720)) mouseup 1 ;;
      *) xdotool key "$key" ;;
    esac
    kill -0 "$pid" || fail "the program died: $(cat err.txt)"
  done
  # It must still answer, and end by itself. A script's own error may be its status.
  rm -f looplab-*.png
  xdotool key alt+s
  eventually test -e looplab-001.png
  kill -TERM "$pid"
  wait "$pid" || [ -n "$subject" ] || fail "status $?: $(cat err.txt)"
  if grep -E 'Sanitizer|runtime error' err.txt; then fail "$(cat err.txt)"; fi
done
