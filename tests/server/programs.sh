#!/usr/bin/env bash
# A program runs in real Node as it does without looplab, is seen, and never outlives it.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/server/real-node.sh
source "$tests/server/real-node.sh"

run_real 0 --node http-handler-ticks.js
diff out.txt http-handler-ticks.out
# The server view has no console, so this is the editor's mark.
printf 'let a = 1;\nlet b = );\n' >slip.js
run_real 1 --node slip.js --view server --at 0:edit --shot slip.svg
has_text slip.svg SyntaxError
if node -e 'process.exitCode = +!process.features.typescript'; then
  run_real 0 --node typed-order.ts
  diff out.txt typed-order.out
fi

cat >plain.js <<'END'
console.log(process.argv.slice(2), process.execArgv, process.env.GREETING, require.main === module);
console.log(Object.keys(require.cache).length, Promise.resolve(1), process.getActiveResourcesInfo());
console.log(require('fs').readFileSync(0, 'utf8'));
console.error('to standard error');
process.exitCode = 7;
END
export GREETING=hello
echo input | node plain.js one --two 2> >(cat >/dev/null) | cat >expected.txt || true
echo input | run_real 7 --node plain.js -- one --two
diff out.txt expected.txt
[ "$(cat err.txt)" = "to standard error" ] || fail "standard error has: $(cat err.txt)"
echo 'throw new Error("broken")' >throws.js
run_real 1 --node throws.js
has_text err.txt 'Error: broken' throws.js:1
echo 'process.kill(process.pid, "SIGTERM"); setTimeout(() => {}, 5000)' >killed.js
run_real 143 --node killed.js
has_text err.txt 'status 143, which stands for the signal "Terminated'

# The model and real Node agree on the order.
if has_scripts; then
  "$looplab" check --node ticks >out.txt || fail "$(cat out.txt)"
fi

cat >seen.js <<'END'
const { Worker } = require('worker_threads');
function spin() { for (const end = Date.now() + 300; Date.now() < end;); }
setTimeout(spin, 10);
require('crypto').pbkdf2('a', 'b', 1e5, 64, 'sha512', () => {});
new Worker(`(${spin})()`, { eval: true });
END
expect_of_program '.long_tasks >= 1 and .loop_delay_ms.max >= 250' seen.js --trace seen.json
has_text seen.json '"setTimeout"' '"pbkdf2"' '"spin"' '"Worker' '"Pool'

echo 'setInterval(() => {}, 1000)' >waits.js
expect_of_program '.work | length == 2 and all(.took_ms >= 190)' waits.js --at 0ms:long=200ms --at 0ms:worker=200ms --for 3s
echo 'setTimeout(function stuck() { for (;;); })' >stuck.js
run_real 0 --node stuck.js --at 1500ms:stop --for 20s
has_text err.txt 'was stuck, and has been ended'

# Each child names the folder, for expect_all_gone.
cat >parent.js <<'END'
const { spawn } = require('child_process');
for (const detached of [false, true]) {
  spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)', `${process.env.TMPDIR}/`], { detached, stdio: 'ignore' });
}
setTimeout(() => console.log('started'), 100);
END
run_real 0 --node parent.js --for 1s
expect_all_gone
"$looplab" run --node --engine real parent.js --for 60s >started.txt &
started+=($!)
disown
until [ -s started.txt ]; do sleep 0.05; done
kill -KILL $!
expect_all_gone

PATH=/nonexistent "$looplab" run --node --engine real waits.js 2>err.txt && fail "it ran without Node"
has_text err.txt "needs Node 22 or newer"

# No load is asked for, so the ports that the mock names get no requests.
mkdir mock
printf '#!/bin/sh\nexec "%s" mock-probe.cjs\n' "$(type -P node)" >mock/node
chmod +x mock/node
PATH=$PWD/mock:$PATH run_real 0 --node waits.js --stats stats.json --trace mock.json --shot mock.png
