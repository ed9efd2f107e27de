#!/usr/bin/env bash
# Steps on the command line: the table, the pictures, and what is refused.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"

cat >a.js <<'JS'
button.onclick = function clicked() { console.log('Đã bấm'); };
onkeydown = function pressed(event) { console.log(event.key); };
setTimeout(function late() { console.log('late'); }, 5000);
JS

# TEXT: the table has it.
has() {
  grep -qF -- "$1" table.md || fail "\"$1\" is not in: $(cat table.md)"
}

"$looplab" run a.js --at 100ms:click --at 200ms:key=x --steps - >table.md
grep -qv '^|.*|$' table.md && fail "there is more than the table on standard output"
has '| Stack | Waiting | Microtasks | Tasks | Output |'
has '| console.log<br>clicked | late (in 4900 ms, line 3) |  |  | Đã bấm |'
has 'console.log<br>pressed'

# With a file for the table, standard output is the script's.
[ "$("$looplab" run a.js --steps table.md)" = late ] || fail "the script's output is missing"
"$looplab" run a.js --size 320x180 --shot 'step%d.png' >/dev/null
[ "$(find . -name 'step*.png' | wc -l)" -eq $(($(wc -l <table.md) - 2)) ] || fail "not a picture a step"
"$looplab" run a.js --view steps --size 320x180 --at 0:step=4 --shot one.png >/dev/null
cmp one.png step4.png
cmp -s step4.png step5.png && fail "two steps look the same"

"$looplab" run a.js --for 1s --steps table.md
has 'steps end at the time asked for'
echo 'process.nextTick(function soon() {});' | "$looplab" run --node - --steps - >table.md
has '| Tick queue |'

# SCRIPT LIMIT [OPTION...]: the run ends where its steps do, and the old table is replaced.
is_cut_short() {
  local status=0
  "$looplab" run - --steps table.md "${@:3}" <<<"$1" >out.txt 2>err.txt || status=$?
  [ "$status" -eq 3 ] || fail "the status is $status"
  [ "$(wc -l <err.txt)" -eq 1 ] || fail "not one message: $(cat err.txt)"
  grep -qF "limit of $2" err.txt || fail "the limit is not named: $(cat err.txt)"
  has "limit of $2"
}

is_cut_short 'setInterval(() => console.log(1), 1000)' 'a minute and 100 tasks'
[ "$(wc -l <out.txt)" -eq 99 ] || fail "the run went further than its steps"
is_cut_short '(function again() { setImmediate(again); })()' '100,000 tasks' --node --for 10m

# One built-in that takes minutes, while the virtual clock stands still.
status=0
"$looplab" run - --steps table.md --for 10ms 2>err.txt \
  <<<'const a = []; a[4e9] = 1; a.forEach(() => {});' || status=$?
[ "$status" -eq 3 ] || fail "the status is $status"
has 'limit of --for, in real time'

expect_refusal 2 'needs a script' run --steps table.md
expect_refusal 2 'the number of a step' run a.js --at 0:step=0
