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
printf 'looplab-cues 2\n' >newer.cues
expect_refusal 2 'newer.cues:1:1: this is format "2"' run --cues newer.cues
printf 'next\nscript=absent.js\n' >absent.cues
expect_refusal 2 'absent.cues:2:1:' run --cues absent.cues

# A saved run replays, at another size too. The file beside this test is one of format 1, and must stay.
"$looplab" run --cues talk.cues --at 1s:next --at 1.7s:key=' ' --at 1.8s:save-cues=saved.cues --for 2s --stats first.json
"$looplab" run --cues saved.cues --for 2s --size 1024x768 --stats second.json
cmp first.json second.json
expect_stats '(.interactions | length) == 4 and (.work | map(.how)) == ["long", "yield"]' --cues "$tests/app/format-1.cues"

has_scripts || exit 0

# A script starts in the theme that was asked for, and does so again on going back.
echo 'document.body.append(matchMedia("(prefers-color-scheme: light)").matches)' >scheme.js
printf 'caption=One\nnext: demo\n' >scheme.cues
"$looplab" run scheme.js --theme light --cues scheme.cues --at 1s:shot=first.svg --at 1s:next --at 2s:back \
  --for 3s --shot second.svg
[ "$(grep -l '>true<' first.svg second.svg | wc -l)" -eq 2 ] || fail "a script started in the wrong theme"
"$looplab" run tour --size 480x270 --shot 'tour%02d.png' >tour.txt 2>notes.txt || fail "the tour failed: $(cat notes.txt)"
[ "$(find . -name 'tour*.png' | wc -l)" -eq $(($(grep -c '^next' "$tests/../assets/tour.cues") + 1)) ] || fail "the tour ended early"
for example in $("$looplab" examples | awk '/^  /{print $1}'); do
  "$looplab" run "$example" --for 1s >/dev/null 2>notes.txt || fail "$example failed: $(cat notes.txt)"
done
