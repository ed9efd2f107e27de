#!/usr/bin/env bash
# What a stop of a talk can hold: slides, myths, waits, chapters, chosen steps and quizzes.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"

# TEXT ARGS...: the last picture of `looplab run ARGS` has a line of text that starts so.
shows() {
  "$looplab" run "${@:2}" --shot seen.svg >/dev/null || fail "status $? from ${*:2}"
  join_words seen.svg
  grep -qF -- ">$1" seen.svg
}

mkdir talk
"$looplab" run --size 320x180 --shot talk/chart.png
cat >talk/a.cues <<'END'
chapter=Opening
title=Why <b> is # not markup
note=Say hello # too
caption=Below the title

next: text=- A point
picture=chart.png

next: chapter=The freeze
name=frozen
work=200ms
myth=It is fast
wait: 100ms: long=300ms
wait: fact=It is slow

next: caption=Sliced
100ms: yield

next: chapter=The end
view=compare
rows=2
END
"$looplab" run talk/a.cues --shot 'stop%d.svg'
join_words stop*.svg
grep -q '>Why &#60;b&#62; is # not markup<' stop1.svg || fail "the title is not as written"
grep -q '<image' stop2.svg || fail "no picture"
if grep -q '>Below the title\|>Why' stop2.svg; then fail "a slide has what the stop before had"; fi
[ "$(grep -l '>3 / 5<' stop*.svg | tr '\n' ' ')" = "stop3.svg stop4.svg stop5.svg " ] || fail "waits are numbered"
[ "$(grep -l '>MYTH<' stop*.svg | wc -l)$(grep -l '>FACT<' stop*.svg)" = 3stop5.svg ] || fail "the myth"
grep -q '>Microtasks<' stop7.svg || fail "the second row is hidden"
if grep -q '>MessageChannel<' stop7.svg; then fail "a later row is given away"; fi

# The freeze waits for the click, and can be played again.
expect_stats '.long_tasks == []' talk/a.cues --at 0:goto=frozen --for 3s
expect_stats '.long_tasks | map(.start_ms) == [2100]' talk/a.cues --at 0:goto=3 --at 2s:next --for 3s
expect_stats '.long_tasks == []' talk/a.cues --at 0:goto=3 --at 1s:next --at 2s:again --for 3s
shows 'It is fast' talk/a.cues --at 0:goto=3 --at 1s:next --at 2s:again --for 3s || fail "not played again"
# A jump brings the settings of the stops that it passes over, and a chapter runs alone.
expect_stats '.work[0].took_ms | near(200; 10)' talk/a.cues --at 1s:work=1s --at 1s:goto=4 --for 3s
shows 'It is fast' talk/a.cues --at 1s:goto=4 --at 2s:back --for 3s || fail "no way back from a jump"
shows '2 / 2' talk/a.cues --chapter freeze || fail "the chapter is not alone"
shows 'The freeze' talk/a.cues --at 0:overview --for 1s || fail "no overview"
expect_refusal 2 'there are "Opening", "The freeze", "The end"' run talk/a.cues --chapter absent
echo 'picture=a.cues' >talk/b.cues
expect_refusal 2 'b.cues:1:1: ' run talk/b.cues
echo 'wait 2s' >wait.cues
expect_refusal 2 'wait is for the clicker' run wait.cues

has_scripts || exit 0

cat >order.js <<'END'
setTimeout(function late() { console.log('timer'); });
Promise.resolve().then(function soon() { console.log('promise'); });
console.log('script'); // first
END
shows 'script, promise, timer' order.js --at 0:quiz --for 1s || fail "the right order is no choice"
grep -q '>timer, promise, script<' seen.svg || fail "the order as written is no choice"
if grep -q 'comes before\|step 1\|first' seen.svg; then fail "the answer is given away"; fi
right=0
for answer in 1 2 3 4; do
  if shows Right order.js --at 0:quiz --at 0:answer=$answer --for 1s; then right=$((right + 1)); fi
  grep -q 'comes before' seen.svg || fail "answer $answer is not explained"
done
[ $right -eq 1 ] || fail "$right answers are right"
shows 'line 1: late (setTimeout)' order.js --at 0:quiz=next --for 1s || fail "the timer is no choice"
shows Right order.js --at 0:quiz=next --at 0:answer=2 --for 1s || fail "the microtask is not next"
expect_refusal 1 'prints two different lines' run - --at 0:quiz <<<'let a'

# Three lines are logged, so the third click leaves the stop.
printf '%s\n' script=order.js steps=log 'next: title=After' >steps.cues
clicks=(--at 1s:next --at 2s:next)
shows timer steps.cues "${clicks[@]}" --for 4s || fail "not at the last line"
shows After steps.cues "${clicks[@]}" --at 3s:next --for 4s || fail "still in the steps"
shows timer steps.cues "${clicks[@]}" --at 3s:next --at 3.5s:back --for 4s || fail "not back at the last line"
