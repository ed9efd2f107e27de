#!/usr/bin/env bash
# The command line: wrong usage, outputs, and the same bytes every time.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"

expect_refusal 2 --bogus run --bogus
expect_refusal 2 'needs a value' run --for
expect_refusal 2 'a number and a unit' run --for 5
expect_refusal 2 '"leap"' run --at 1s:leap
expect_refusal 2 'long=TIME' run --at 1s:long
expect_refusal 2 'dark|light' run --theme pink
expect_refusal 2 WIDTHxHEIGHT run --size 1280
expect_refusal 2 'from 1 to 1000' run --hz 0
expect_refusal 2 'no panel' run --view compare --panel console
expect_refusal 2 'two outputs' run --stats - --trace -
expect_refusal 2 'two outputs' run --stats ./new.json --trace new.json
expect_refusal 2 'only one script' run a.js b.js
expect_refusal 2 '.png or .svg' run --shot a.jpg
expect_refusal 2 '.mp4, .webm or .gif' run --video a.avi
expect_refusal 2 'only .webm' run --video a.mp4 --transparent
expect_refusal 1 missing.js run missing.js
expect_refusal 1 nowhere run --at 0:click=nowhere
(unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER && XDG_RUNTIME_DIR=$folder expect_refusal 1 'no display')

# No output takes the place of an input.
echo mine | tee mine.js >mine.json
expect_refusal 2 'is an input' run --stats mine.js
expect_refusal 2 'is an input' run mine.js --at 0:save-cues=mine.js
expect_refusal 2 'is an input' run mine.json --trace ./mine.json
[ "$(cat mine.js mine.json | xargs)" = 'mine mine' ] || fail "an input was replaced"

echo '100ms: long=80ms' >bare.cues
expect_stats '.long_tasks | length == 1' bare.cues

# An unwritable path is refused before any work is done.
expect_refusal 1 no/such/folder run --for 24h --stats first.json --shot no/such/folder/a.png
expect_refusal 1 no/such/folder run --for 24h --at 23h:shot=no/such/folder/a.png
expect_refusal 1 no/such/folder run --for 24h --stats first.json --at 23h:save-cues=no/such/folder/a.cues
[ ! -e first.json ] || fail "a refused run left a file"
if "$looplab" run >/dev/full 2>err.txt; then fail "a full disk went unnoticed"; fi

echo mine >kept.json
"$looplab" run --at 0:spin --stats kept.json 2>err.txt && fail "an endless run succeeded"
[ "$(cat kept.json)" = mine ] || fail "a failed run replaced a file"

scene=(--for 1s --at 200ms:long=250ms --at 300ms:click --at 500ms:worker=200ms --at 500ms:yield=300ms)
for round in 1 2; do
  "$looplab" run "${scene[@]}" --size 640x360 --scale 2 --theme LIGHT --shot $round.png --stats $round.json >out.txt
  [ ! -s out.txt ] || fail "standard output is not empty"
done
cmp 1.png 2.png
cmp 1.json 2.json
[ "$(od -An -tx1 -j16 -N8 1.png | tr -d ' \n')" = 00000500000002d0 ] || fail "the picture is not 1280x720"

# A screenshot with no name never takes the place of a file.
echo mine >looplab-001.png
"$looplab" run --at 100ms:shot --at 200ms:shot >out.txt
[ "$(cat looplab-001.png)" = mine ] || fail "a screenshot overwrote a file"
cmp -s looplab-002.png looplab-003.png && fail "two instants gave one picture"
grep -q '72 frames presented' out.txt || fail "no summary: $(cat out.txt)"

"$looplab" --generate bash >completion.bash
# shellcheck source=/dev/null
(source completion.bash && COMP_WORDS=(looplab --theme l) COMP_CWORD=2 && _looplab && [ "${COMPREPLY[*]}" = light ]) ||
  fail "the completion does not offer the themes"

# A function with no line in app/base/libcrypto.c would slow every start.
if [ "$(uname)" = Linux ] && nm -uD "$looplab" | grep @OPENSSL; then
  fail "these are linked at the start"
fi

has_scripts || exit 0

# Only the virtual clock has a date of its own.
date_of() { "$looplab" run - "$@" <<<'console.log(Math.floor(Date.now() / 1000))'; }
[ "$(date_of)" -eq 1735732800 ] || fail "the virtual date has moved"
[ "$(date +%s)" -le "$(date_of --clock real)" ] || fail "the real clock has not the real date"
