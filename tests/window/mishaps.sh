#!/usr/bin/env bash
# What goes wrong on stage: nobody reading the terminal, a sleep, and a video that cannot be made.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/window/display.sh
source "$tests/window/display.sh"

# A video is refused at the start, not after the talk.
expect_refusal 2 '.mp4, .webm or .gif' --video talk.avi
expect_refusal 1 'must be a file' --video talk.mp4 - </dev/null

# Time that the whole program slept through is not the page's fault.
open_window --stats slept.json
eventually moves 145 32 504
kill -STOP "$pid"
sleep 3
kill -CONT "$pid"
sleep 0.3
close_window
holds slept.json '.frames.missed > 150 and .frames.dropped < .frames.missed'

has_scripts || exit 0

# The page finishes far more output than a pipe holds.
echo "for (let i = 0; i < 2000; i++) console.log('x'.repeat(500)); console.error('finished');" >flood.js
mkfifo unread
for reader in 'sleep 600' 'head -c 1'; do
  $reader <unread >/dev/null &
  started+=($!)
  : >err.txt # or the last round's would be found
  "$looplab" flood.js >unread 2>err.txt &
  pid=$!
  started+=("$pid")
  eventually grep -q finished err.txt
  kill -TERM "$pid"
  wait "$pid" && fail "lost output went unreported"
  grep -q 'not being read' err.txt || fail "no reason: $(cat err.txt)"
  kill "${started[@]: -2:1}" 2>/dev/null || true
done

timeout -s KILL 60 "$looplab" flood.js --for 200ms >&- 2>&- || fail "status $? with no standard streams"

# A reader that keeps up gets everything, in order.
open_window flood.js --stats -
eventually grep -q finished err.txt
close_window
[ "$(head -n 2001 out.txt | uniq -c | awk '{ print $1 }' | xargs)" = '2000 1' ] || fail "lines were lost"

if command -v xclip >/dev/null && command -v ffmpeg >/dev/null; then
  open_window --video pasted.mp4 --size 480x270 --at 200ms:shot=running.png
  eventually test -e running.png
  echo "console.log('pasted');" | xclip -selection clipboard >/dev/null 2>&1
  pasted() { xdotool key ctrl+v && sleep 0.2 && grep -q pasted out.txt; }
  eventually pasted
  close_window
  grep -q 'the video ends at' err.txt || fail "the video went on without the pasted code"
else
  echo "left out: there is no xclip, or no ffmpeg"
fi
