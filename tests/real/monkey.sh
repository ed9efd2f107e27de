#!/usr/bin/env bash
# A seeded monkey on the real engines. Besides the keys and the mouse, it kills and halts the
# processes that the window has started. Usage: monkey.sh LOOPLAB [SECONDS [SEED]]
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/real/browser.sh
source "$tests/real/browser.sh"
needs_browser
# shellcheck source=tests/window/display.sh
source "$tests/window/display.sh"

RANDOM=${3:-1}
seconds=${2:-9}
keys=(1 2 3 4 m t c y g i w r l x h j p d Tab Escape Escape Escape space space BackSpace Up Down Left Right Next Prior
  Return bracketright plus minus)

# SIGNAL: to one of the window's engines, or to a process of its group. The guards are spared.
signal_engine() {
  local leader victims=()
  for leader in $(pgrep -P "$pid"); do
    # shellcheck disable=SC2207
    ps -o args= -p "$leader" | grep -q 'read -r group' || victims+=($(pgrep -g "$leader" || true))
  done
  if [ ${#victims[@]} -gt 0 ]; then kill -s "$1" "${victims[RANDOM % ${#victims[@]}]}" 2>/dev/null || true; fi
}

# ARGS...: of the window. Its subject saves itself as each of `versions`, in a.js.
let_loose() {
  local end key status=0
  echo "${versions[0]}" >a.js
  open_window "$@"
  eventually grep -q ready out.txt
  for ((end = SECONDS + seconds / 3; SECONDS < end; )); do
    key=${keys[RANDOM % ${#keys[@]}]}
    case $((RANDOM % 24)) in
      0) xdotool windowsize "$window" $((480 + RANDOM % 800)) $((270 + RANDOM % 450)) ;;
      1 | 2) echo "${versions[RANDOM % ${#versions[@]}]}" >a.js ;;
      3 | 4 | 5) xdotool mousemove $((RANDOM % 900)) $((RANDOM % 500)) click $((1 + RANDOM % 5)) ;;
      6) signal_engine KILL ;;
      7) signal_engine STOP ;;
      8 | 9 | 10) sleep "0.$((RANDOM % 5))" ;;
      *) xdotool key "$key" ;;
    esac
    kill -0 "$pid" || fail "the program died: $(cat err.txt)"
  done
  # It must still answer, and end by itself. The subject's troubles may be its status.
  rm -f looplab-*.png
  xdotool key alt+s
  eventually test -e looplab-001.png
  kill -TERM "$pid"
  wait "$pid" || status=$?
  [ "$status" -le 3 ] || grep -q "the program ended with status $status" err.txt ||
    fail "it crashed with status $status: $(cat err.txt)"
  if grep -E 'Sanitizer|runtime error' err.txt; then fail "$(cat err.txt)"; fi
  expect_all_gone
}

versions=('console.log("ready"); (function draw(t) { box.textContent = t; requestAnimationFrame(draw); })();'
  'for (;;);' 'let = ;' 'onclick = () => prompt("?");' 'for (;;) console.log(new Array(99));'
  'new Worker(URL.createObjectURL(new Blob(["for (;;);"])));' 'setTimeout(() => location.reload(), 200);' 'close();')
let_loose --engine real a.js --stats stats.json

printf '%s\n' engine=real script=a.js 100ms:\ spin next engine=model demo next engine=real script=spinner.html yield \
  next view=compare >talk.cues
let_loose --engine real --cues talk.cues

if ! node -e 'process.exitCode = +(parseInt(process.versions.node) < 22)'; then
  echo "left out: real Node, as there is none from 22 on"
  exit
fi
# Its load goes to the port that the program itself has opened.
serve='require("node:http").createServer((_, response) => { work(); response.end(); }).listen(0, "127.0.0.1");'
versions=("function work() {} $serve console.log('ready');" "function work() { for (;;); } $serve" 'let = ;'
  "function work() { process.exit(1); } $serve" 'for (;;) console.log("x".repeat(999));'
  'require("node:child_process").spawn(process.execPath, ["-e", "setInterval(() => {}, 1e3)", process.env.TMPDIR + "/"]);')
let_loose --node --engine real a.js --at 0:load=/ --stats stats.json
