#!/usr/bin/env bash
# The tour, given by the clicker alone.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"

has_scripts || exit 0

clicks=()
for click in $(seq 0 59); do
  clicks+=(--at "$((click * 2 + 2))s:shot=click$click.svg" --at "$((click * 2 + 2))s:next")
done
"$looplab" run tour "${clicks[@]}" --for 121s >/dev/null 2>notes.txt || fail "the tour failed: $(cat notes.txt)"
join_words click*.svg
grep -q 'That is the tour' click59.svg || fail "it takes over 60 clicks"

# CAPTION TEXT: some picture has both. The steps that a stop chooses go by number, and could slip.
expect_together() {
  grep -lF -- "$1" click*.svg | xargs grep -qF -- "$2" || fail "\"$1\" never comes with \"$2\""
}
expect_together 'Inside a task is the call stack' 'A call puts “multiply” on top'
expect_together 'every microtask runs before' 'Microtask checkpoint'
expect_together 'The I/O callback has just returned' 'process.nextTick'
expect_together 'There is one task queue' 'key, pressed at 600 ms'
expect_together 'Not even a click gets in' '2 clicks not handled yet'

for chapter in browser jank node; do
  "$looplab" run tour $chapter --shot "$chapter%02d.svg" >/dev/null 2>notes.txt || fail "$chapter: $(cat notes.txt)"
done
[ "$(echo browser*.svg jank*.svg node*.svg | wc -w)" -eq $(($(grep -cE '^(next|wait)' "$tests/../assets/tour.cues") + 1)) ] ||
  fail "the chapters are not the whole tour"
