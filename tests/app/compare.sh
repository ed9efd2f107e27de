#!/usr/bin/env bash
# Before and after, in the model and from saved traces.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"

"$looplab" run --at 100ms:long=250ms --at 150ms:click --trace slow.json
"$looplab" run --at 100ms:message=250ms --at 150ms:click --trace sliced.json
expect_stats '.compare | map([.subject, .total_blocking_ms]) == [["slow.json", 200], ["sliced.json", 0]]' \
  --view compare slow.json sliced.json
"$looplab" run --view compare sliced.json slow.json --shot worse.svg
grep -q '>Worse<' worse.svg || fail "the verdict is wrong"
expect_refusal 2 '--view compare takes two' run slow.json sliced.json
expect_refusal 1 'absent.js' run --view compare slow.json absent.js

has_scripts || exit 0

busy='const busy = (ms) => { for (const end = performance.now() + ms; performance.now() < end; ); };'
echo "$busy button.onclick = () => { busy(300); box.textContent = 'Saved'; };" >before.js
echo "$busy button.onclick = async () => {
  box.textContent = 'Saving';
  for (let i = 0; i < 30; i++) { await new Promise((go) => setTimeout(go)); busy(10); }
};" >after.js
expect_stats '.compare | map(.interactions | map(.at_ms)) == [[200, 900], [200, 900]] and
  (.[0].long_tasks | length) == 2 and .[1].long_tasks == [] and .[0].inp_ms > 300 and .[1].inp_ms < 50' \
  --view compare before.js after.js --at 200ms:click --at 900ms:click
"$looplab" run --view compare before.js after.js --at 200ms:click >table.txt
grep -Eq '^Long tasks +1 +0 +1 fewer' table.txt || fail "not the table: $(cat table.txt)"
expect_stats '.compare | map(.work[0].how) == ["long", "long"]' --view compare before.js after.js --at 1s:long=70ms
# Another view shows the first of them.
expect_stats '.compare == null and (.long_tasks | length) == 1' \
  --view compare before.js after.js --at 100ms:view=live --at 200ms:click
