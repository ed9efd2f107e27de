#!/usr/bin/env bash
# Scripts in real Chromium: what they print, how they fail, and when the run ends.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/real/browser.sh
source "$tests/real/browser.sh"
needs_browser

# values.out is Node's own output: node values.js > values.out
run_real 0 "$tests/real/values.js"
diff "$tests/real/values.out" out.txt || fail "values are not printed as Node prints them"

# It waits for a late timer, a request and a busy worker, and answers dialogs.
echo 'export const answer = 42;' >answer.mjs
echo 'from a file' >data.txt
echo 'setTimeout(() => { for (const end = Date.now() + 400; Date.now() < end;); console.log("worker", [1]); }, 300);' >worker.js
cat >"it's #1.mjs" <<'END'
import { answer } from './answer.mjs';
console.log(answer, confirm('sure?'), prompt('name?', 'Ada'));
setTimeout(async () => {
  console.log((await (await fetch('data.txt')).text()).trim(), (await fetch('.hidden')).status);
  new Worker('worker.js');
  null.x;
}, 600);
END
touch .hidden
run_real 1 "it's #1.mjs"
printf '%s\n' '42 true Ada' 'from a file 404' 'worker [ 1 ]' | diff - out.txt || fail "wrong output"
has_text err.txt 'confirm: sure?' 'prompt: name?' "it's #1.mjs:6:8: Uncaught (in promise) TypeError: Cannot read properties of null"

# A stop ends the page's own freeze, and a click that was aimed during it lands.
cat >freeze.js <<'END'
button.title = '"); throw 1; //';
button.onclick = () => console.log('clicked');
setTimeout(() => console.log('free'), 100);
(async () => { for (;;) await null; })();
END
run_real 1 - --at '200ms:click=#outer>button' --at 500ms:stop --at '600ms:click=[title="\"); throw 1; //"]' \
  --at 700ms:click=nothing <freeze.js
[ "$(sort out.txt | xargs)" = 'clicked clicked free' ] || fail "wrong output: $(cat out.txt)"
has_text err.txt 'cannot click "nothing"'

echo 'console.log("freezing"); for (;;);' >frozen.js
"$looplab" run --engine real frozen.js --for 100s >out.txt &
started+=($!)
comes_true grep -q freezing out.txt || fail "the script never began"
is_all_gone && fail "the browser cannot be seen"
kill -KILL $!
expect_all_gone
