#!/usr/bin/env bash
# A seeded monkey in a real window: on the demo, a script, a page and the tour, with the editor.
# Usage: monkey.sh LOOPLAB [SECONDS [SEED]]
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/window/display.sh
source "$tests/window/display.sh"

RANDOM=${3:-1}
seconds=${2:-8}
keys=(1 2 3 4 5 m t c y g i w r l x h j k k p d b Tab Tab Escape Escape Escape space BackSpace Up Down shift+Left
  shift+Right Left Right Next Prior Home End n q v o a z 6 7 9 0 bracketleft bracketright plus minus question F5 Return
  ctrl+e ctrl+Return ctrl+o ctrl+a ctrl+x ctrl+v ctrl+z ctrl+s shift+o)
versions=('console.log(1);' 'for (;;);' 'let = ;' 'setInterval(() => box.append("x"), 5);' 'throw 1;'
  '(function f() { queueMicrotask(f); })();' 'button.onclick = () => requestAnimationFrame(() => {});'
  'onclick = () => alert(confirm("?"));' 'Array(2 ** 32 - 1).forEach(() => {});'
  'box.animate({ transform: "rotate(1turn)" }, { duration: 500, iterations: Infinity });')

# The page links the script, so it changes when that does.
echo '<button id=button>Go</button><input><p id=box><script src=a.js></script>' >a.html

act() {
  local key=${keys[RANDOM % ${#keys[@]}]}
  case $((RANDOM % 20)) in
    0) xdotool windowsize "$window" $((480 + RANDOM % 800)) $((270 + RANDOM % 450)) ;;
    1) xdotool keydown "$key" sleep "0.$((RANDOM % 9))" keyup "$key" ;;
    2) echo "${versions[RANDOM % ${#versions[@]}]}" >a.js ;;
    3 | 4 | 5) xdotool mousemove $((RANDOM % 1280)) $((RANDOM % 720)) click $((1 + RANDOM % 5)) ;;
    6) xdotool mousedown 1 mousemove $((RANDOM % 1280)) $((RANDOM % 720)) mouseup 1 ;;
    *) xdotool key "$key" ;;
  esac
}

subjects=('')
if has_scripts; then subjects+=(a.js a.html tour); fi
for subject in "${subjects[@]}"; do
  echo "${versions[0]}" >a.js
  open_window ${subject:+"$subject"}
  for ((end = SECONDS + seconds / 4; SECONDS < end; )); do
    act
    kill -0 "$pid" || fail "the program died: $(cat err.txt)"
  done
  # It must still answer, keep what is typed last, and end by itself.
  xdotool mousemove 5 5 key Escape Escape
  rm -f looplab-*.png
  if [[ $subject == a.* ]]; then xdotool key ctrl+e type "last words in $subject"; fi
  xdotool key alt+s
  eventually test -e looplab-001.png
  kill -TERM "$pid"
  # A script's own error, or a limit, may be its status.
  wait "$pid" || [[ $? -le 3 && -n $subject ]] || fail "it failed: $(cat err.txt)"
  if grep -E 'Sanitizer|runtime error' err.txt; then fail "$(cat err.txt)"; fi
  if [[ $subject == a.* ]]; then grep -rqF "last words in $subject" state || fail "the edit of $subject is lost"; fi
done
