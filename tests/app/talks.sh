#!/usr/bin/env bash
# Cue files, going back, saved runs, and the tour.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"

printf '%s\n' '# A talk' 'caption=Sự kiện #1' '200ms: long=100ms # a comment on the caption' '' next 'theme=light' \
  '100ms: long=300ms' '150ms click' 'next: reset' >talk.cues
expect_stats '.long_tasks | map(.duration_ms) == [100]' --cues talk.cues --for 2s
expect_stats '.long_tasks | map(.start_ms) == [200, 1100]' --cues talk.cues --for 2s --at 1s:next

# As a Windows editor saves it.
{ printf '\xef\xbb\xbf' && sed 's/long/LONG /; s/$/\r/' talk.cues; } >windows.cues
expect_stats '.long_tasks | map(.start_ms) == [200, 1100]' --cues windows.cues --for 2s --at 1s:next

# Back gives the very picture that was left, even from two stops on and past a reset.
"$looplab" run --cues talk.cues --at 1s:shot=left.png --at 1s:next --at 2s:next --at 3s:back --at 3.1s:back \
  --at 3.1s:shot=again.png --for 4s >/dev/null
cmp left.png again.png

"$looplab" run --cues talk.cues --shot 'stop%d.png'
[ "$(echo stop*.png)" = "stop1.png stop2.png stop3.png" ] || fail "not one picture a stop: $(echo stop*.png)"

printf '100ms: click\n\n  200ms: lung=1s\n' >wrong.cues
expect_refusal 2 'wrong.cues:3:10: there is no action "lung"' run --cues wrong.cues
mkfifo pipe.png
echo picture=pipe.png >pipe.cues
expect_refusal 2 'pipe.png is not a regular file' run pipe.cues
printf 'next\n%.0s' {1..10000} >endless.cues
expect_refusal 2 'endless.cues:10000:1: a talk can have 10000 stops at most' run endless.cues
printf 'looplab-cues 2\n' >newer.cues
expect_refusal 2 'newer.cues:1:1: this is format "2"' run --cues newer.cues
printf 'next\nscript=absent.js\n' >absent.cues
expect_refusal 2 'absent.cues:2:1:' run --cues absent.cues

# A saved run replays, at another size too. The file beside this test is one of format 1, and must stay.
"$looplab" run --cues talk.cues --at 1s:next --at 1.7s:key=' ' --at 1.8s:save-cues=saved.cues --for 2s --stats first.json
"$looplab" run --cues saved.cues --for 2s --size 1024x768 --stats second.json
cmp first.json second.json
expect_stats '(.interactions | length) == 4 and (.work | map(.how)) == ["long", "yield"]' --cues "$tests/app/format-1.cues"

printf 'caption=One\nnext: caption=caf\xe9\n' >latin1.cues
expect_refusal 2 'latin1.cues:2:18: the byte 0xE9 is not UTF-8' run latin1.cues
printf 'c\0a\0p\0' >utf16.cues
expect_refusal 2 'save it as UTF-8' run utf16.cues

"$looplab" run --at 100ms:long=80ms --trace made.json
echo 'script=made.json' >trace.cues
expect_stats '.long_tasks | map(.duration_ms) == [80]' trace.cues

for line in engine=real script=http://; do
  echo "$line" >real.cues
  expect_refusal 2 'real.cues:1:1: a real engine is not confined' run real.cues
done

# CUES ACTION...: the last stop looks the same whether or not the speaker did that at the first.
expect_as_rehearsed() {
  local action keys=() driving=(--at 2s:next --at 4s:next --for 5s)
  for action in "${@:2}"; do keys+=(--at "300ms:$action"); done
  "$looplab" run "$1" "${driving[@]}" --shot rehearsed.svg
  "$looplab" run "$1" "${keys[@]}" "${driving[@]}" --at 4.9s:save-cues=given.cues --shot given.svg --stats given.json
  cmp rehearsed.svg given.svg || fail "${*:2} changed a later stop of $1"
  "$looplab" run given.cues --for "$(awk -F'ms' '/ms: caption=Last/ {print $1 + 1000}' given.cues)ms" \
    --shot again.svg --stats again.json
  cmp given.json again.json || fail "the saved run of $1 is not what was seen after ${*:2}"
}
printf '%s\n' work=300ms 'next: reset' 'next: caption=Last' '100ms: timeout' >reset.cues
expect_as_rehearsed reset.cues change-slice=more change-work=less zoom=in view=server pool spin
printf '%s\n' '1500ms: long=200ms' '1600ms: click' 'next: slice=2ms' 'next: caption=Last' span=1s..5s >builds.cues
expect_as_rehearsed builds.cues heavy-frames=25ms click panel=page
expect_as_rehearsed builds.cues reset hide
# The theme and the size of text are the room's, and stay.
"$looplab" run reset.cues --at 1s:theme=light --at 1s:zoom=in --at 2s:next --for 3s --shot kept.svg
"$looplab" run reset.cues --theme light --at 2s:next --for 3s --shot light.svg
cmp kept.svg light.svg

if ! has_scripts; then
  "$looplab" run tour --size 480x270 --shot 'tour%02d.svg' 2>notes.txt
  grep -q 'the tour leaves out' notes.txt || fail "no word of the stops that are left out"
  join_words tour*.svg
  grep -q 'That is the tour' tour*.svg || fail "the tour ended early"
  exit 0
fi

# The files of the released format open whole.
for name in saved:1 typed:6 tour:37; do
  "$looplab" run "$tests/app/format-1/${name%:*}.cues" --shot "old-${name%:*}-%02d.svg" >/dev/null 2>notes.txt ||
    fail "$name failed: $(cat notes.txt)"
  [ "$(find . -name "old-${name%:*}-*.svg" | wc -l)" -eq "${name#*:}" ] || fail "not $name stops"
done
join_words old-tour-*.svg
if grep -l 'Nothing has run yet' old-tour-*.svg; then fail "a slide of steps shows none"; fi

# A script starts in the theme that was asked for, and does so again on going back.
echo 'document.body.append(matchMedia("(prefers-color-scheme: light)").matches)' >scheme.js
printf 'caption=One\nnext: demo\n' >scheme.cues
"$looplab" run scheme.js --theme light --cues scheme.cues --at 1s:shot=first.svg --at 1s:next --at 2s:back \
  --for 3s --shot second.svg
[ "$(grep -l '>true<' first.svg second.svg | wc -l)" -eq 2 ] || fail "a script started in the wrong theme"
"$looplab" run tour --size 480x270 --shot 'tour%02d.png' >tour.txt 2>notes.txt || fail "the tour failed: $(cat notes.txt)"
[ "$(find . -name 'tour*.png' | wc -l)" -eq $(($(grep -cE '^(next|wait)' "$tests/../assets/tour.cues") + 1)) ] || fail "the tour ended early"
for example in $("$looplab" examples | awk '/^  / && !/Real Node/{print $1}'); do
  "$looplab" run "$example" --for 1s >/dev/null 2>notes.txt || fail "$example failed: $(cat notes.txt)"
done
