#!/usr/bin/env bash
# What `looplab run` reports of the demo. The figures for the ways are Chromium's (docs/model.md).
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"

freeze=(--for 2s --at 500ms:long=250ms --at 600ms:click)
expect_stats '(.long_tasks | length) == 1 and (.frames.dropped | near(15; 1)) and .total_blocking_ms == 200
  and (.interactions[0].input_delay_ms | near(150; 1)) and .inp_ms == 168 and .loop_delay_ms.max == 250' "${freeze[@]}"
expect_stats '.frames.dropped | near(30; 1)' "${freeze[@]}" --hz 120
expect_stats '.frames.dropped >= 1 and .long_tasks == []' --for 2s --at 500ms:long=40ms
expect_stats '.frames == {presented: 120, dropped: 0, missed: 0}' --for 2s

# way, time to finish, frames
while read -r way took frames; do
  expect_stats ".work[0] | (.took_ms | near($took; $took / 10)) and (.frames | near($frames; [2, $frames / 10] | max))" \
    --for 3s --at "200ms:$way=600ms"
done <<'END'
long 600 0
microtasks 600 0
timeout 1081 65
message 630 37
yield 605 6
background 632 38
idle 2000 120
END
expect_stats '.interactions[0].input_delay_ms <= 5' --at 200ms:yield=600ms --at 452ms:click
expect_stats '.frames.dropped == 0 and .work[0].took_ms == 600' --at 200ms:worker=600ms
expect_stats '.frames.dropped | near(20; 1)' --for 1.1s --at 100ms:heavy-frames=25ms
expect_stats '.work[0].frames == 0 and .frames.dropped == 0' --at 100ms:hide --at 200ms:message=100ms

# A run ends a second after its last action, or in the middle of a task.
expect_stats '.duration_ms == 1750' --at 500ms:long=250ms
expect_stats '.long_tasks == [{start_ms: 100, duration_ms: 900}] and .interactions[0].input_delay_ms == null' \
  --for 1s --at 100ms:spin --at 500ms:click
for endless in spin starve; do
  expect_stats '(.long_tasks[0].duration_ms | near(400; 1)) and (.interactions | length) == 1 and (.work[0].finished | not)' \
    --at 100ms:$endless --at 200ms:click --at 500ms:stop
  expect_refusal 3 "$endless was still running" run --at 100ms:$endless
  expect_stats '.work[0].took_ms | near(3000; 1)' --single-thread --at 100ms:$endless --at 500ms:stop
done
expect_stats '[.work[].finished] == [false, false, false] and .duration_ms < 1400' \
  --at 100ms:long=3s --at 150ms:idle=1s --at 150ms:worker=5s --at 300ms:stop

# A pause stops the page's time, a reset starts it anew, and slow motion changes nothing.
expect_stats '.duration_ms == 1500' --for 2s --at 1s:pause --at 1.5s:pause
expect_stats '.long_tasks == [] and (.duration_ms | near(1000; 0.01))' --for 2s --at 100ms:long=100ms --at 1s:reset
"$looplab" run "${freeze[@]}" --stats usual.json
"$looplab" run "${freeze[@]}" --at 1ms:speed=0.01 --stats slow.json
cmp usual.json slow.json

expect_stats '(.compare | map(.how)) == ["long", "microtasks", "timeout", "message", "yield", "background", "idle", "worker"]
  and .compare[0].worst_input_delay_ms > 150 and .compare[4].worst_input_delay_ms <= 2 and .compare[7].took_ms == 200' \
  --view compare --at 0:work=200ms --at 0:slice=2ms
expect_stats '(.long_tasks | length) >= 1 and .long_tasks[0].duration_ms >= 120' --clock real --for 400ms --at 50ms:long=120ms

has_scripts || exit 0

# A click names its element by id, or else by selector.
echo '<p><b class=save onclick="console.log(1)">One</b> <b class=save onclick="console.log(2)">Two</b>' >two.html
[ "$("$looplab" run two.html --at 1s:click=.save --at '2s:click=p > b + b' | xargs)" = '1 2' ] || fail "a selector missed"
expect_refusal 1 'no element with that id or selector' run two.html --at 1s:click=.absent

# A page runs again only once the task that dropped its frames has ended.
echo 'button.onclick = () => { box.append(1); for (const end = Date.now() + 45; Date.now() < end;); };' >short.js
"$looplab" run short.js --at 100ms:click=button --at 140ms:shot=during.svg --at 400ms:shot=after.svg
join_words during.svg after.svg
grep -q 'Dropping frames' during.svg || fail "the header hides a task that still runs"
grep -q 'Running again' after.svg || fail "the header does not say that it is over"

# The limit on steps must not come before the cue that ends an endless loop.
echo 'let done = false; setTimeout(() => done = true); while (!done) {}' >waits.js
expect_stats '.long_tasks[0].duration_ms | near(1000; 1)' waits.js --at 1s:stop
echo 'const rows = [1, 2]; let i = 0, sum = 0; while (i < rows.length) sum += rows[i];' >forgets.js
expect_stats '.long_tasks[0].duration_ms | near(1000; 1)' forgets.js --at 1s:stop
