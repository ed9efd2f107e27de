#!/usr/bin/env bash
# The editor in a real window: what runs, and what is and is not written to disk.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
has_scripts || skip "this build runs no scripts"
# shellcheck source=tests/window/display.sh
source "$tests/window/display.sh"

said() {
  grep -qF -- "$1" "${2:-out.txt}"
}

keys() {
  xdotool key --delay 2 "$@"
}

write() {
  xdotool type --delay 2 -- "$1"
}

printf '\xef\xbb\xbf#!/usr/bin/env node\r\nconsole.log("one");\r\n' >a.js
cp a.js first.js
open_window a.js --panel source
eventually said one

# A click puts the caret at the end of line 2. What is cut comes back through the X clipboard.
has_text() { [ "$(row 150 60 300)" != "$(row 690 60 300)" ]; }
eventually has_text
xdotool mousemove 1100 150 click 1
keys Return
write 'console.log("two");'
keys shift+Home ctrl+x ctrl+v ctrl+v ctrl+z ctrl+Return
eventually said two
[ "$(xargs <out.txt)" = 'one one two' ] || fail "it printed: $(cat out.txt)"
cmp a.js first.js || fail "running wrote the file"

# An error leaves the run, and puts the caret at its place.
write ' let = = 1'
keys ctrl+Return
eventually said 'a.js:3:' err.txt
sleep 0.1
keys Delete Delete Delete BackSpace BackSpace
write three
keys ctrl+s
printf '\xef\xbb\xbf#!/usr/bin/env node\r\nconsole.log("one");\r\nconsole.log("two"); let three\r\n' >wanted.js
eventually cmp -s a.js wanted.js

# Another editor saves meanwhile: both texts are kept.
write ' // mine'
echo 'console.log("theirs");' >a.js
eventually said theirs
keys ctrl+s
eventually said '// mine' a-001.js 2>/dev/null
said theirs a.js || fail "a changed file was replaced"

# An example is never written to.
keys Escape ctrl+o
write order
keys Return
eventually said tidy
keys ctrl+e
write '// my order '
keys ctrl+s
eventually said '// my order // Script' order-001.js 2>/dev/null
said '// my order' "$tests/../assets/examples/browser/order.js" && fail "the example was changed"
close_window
[ ! -e state ] || fail "saved text was kept as unsaved"

# In a talk the clicker works, the next stop is as rehearsed, and the edit is not lost.
echo 'console.log("rehearsed");' >b.js
printf 'script=b.js\nnext\nreset\n' >talk.cues
open_window --cues talk.cues
eventually said rehearsed
keys ctrl+e ctrl+a
write 'console.log("b. edited");'
keys ctrl+Return
eventually said 'b. edited'
keys Next
is_rehearsed() { [ "$(tail -n 1 out.txt)" = rehearsed ]; }
eventually is_rehearsed
keys ctrl+e End
write 'console.log("again");'
keys ctrl+Return
eventually said again
[ "$(tail -n 2 out.txt | xargs)" = 'b. edited again' ] || fail "the edit did not come back: $(cat out.txt)"

# After a run the arrows are a clicker's, until the editor is used again.
keys Left
eventually is_rehearsed
keys ctrl+e End Left Left Left
write 'st'
keys ctrl+Return
eventually said against

# A dead key and a Compose sequence each type one character.
if command -v setxkbmap >/dev/null; then
  setxkbmap us -variant intl -option compose:menu
  keys ctrl+End Return
  write 'console.log(/caf'
  keys dead_acute e Multi_key o c
  write '/);'
  keys ctrl+Return
  eventually said '/café©/'
fi

# It survives even Ctrl-C, and the next window offers it.
kill -INT "$pid"
wait "$pid" && fail "Ctrl-C was taken for a good end"
said 'is kept in' err.txt || fail "$(cat err.txt)"
open_window
keys ctrl+o
write b-001
keys Return
eventually said again
close_window

# The code that each work key stands for runs as a page.
for way in long microtasks timeout message yield background idle worker heavy-frames spin starve; do
  "$looplab" run --at 0:work=60ms --at "0:edit=$way" --at 0:run-edit --at 800ms:stop --for 1s --stats stats.json >out.txt 2>err.txt ||
    fail "$way: $(cat err.txt)"
  case $way in
    long | microtasks | heavy-frames | spin | starve) holds stats.json '.frames.dropped >= 2' ;;
    worker) said "done" || fail "the worker did not answer" ;;
    *) holds stats.json '.long_tasks == []' ;;
  esac
done
