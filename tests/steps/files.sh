#!/usr/bin/env bash
# Steps through more than one file: the script's own modules, packages, and a bundle with a map.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"

# SCRIPT [OPTION...]: leaves each step's line, sentence and stack in steps.txt.
record() {
  "$looplab" run "$@" --steps - | cut -d'|' -f4-6 >steps.txt
}

has() {
  grep -qE -- "$1" steps.txt || fail "no step has $1: $(cat steps.txt)"
}

lacks() {
  if grep -qE -- "$1" steps.txt; then fail "a step has $1: $(cat steps.txt)"; fi
}

mkdir -p node_modules/tiny
cat >node_modules/tiny/index.js <<'JS'
function inner(n) { return n < 2 ? n : inner(n - 1) + inner(n - 2); }
exports.later = (callback) => {
  for (let i = 0; i < 100; i++) new URL('http://localhost/').hash = String(inner(5));
  queueMicrotask(function flush() { callback(inner(6)); });
};
JS
cat >util.js <<'JS'
// The script's own.
exports.twice = function twice(n) {
  return 2 * n;
};
JS
cat >main.js <<'JS'
const { twice } = require('./util.js');
require('tiny').later(function show(n) {
  console.log(twice(n));
});
JS
record main.js --node
has 'Script\*\*: Now “util.js” runs'
has '^ util.js:2 .*Call.*\| twice\(8\)<br>show\(8\)<br>tiny $'
has '^ 2 .*\*\*tiny\*\*.*joins the microtask queue.*\| tiny<br>main.js $'
has '“tiny” calls “show”'
lacks 'inner|flush|index.js|URL|Repeats'
[ "$(wc -l <steps.txt)" -lt 22 ] || fail "too many steps: $(cat steps.txt)"

# Line 1 is the bundler's, line 2 a package's, and lines 3 and 4 are lines 3 and 5 of app.ts.
cat >bundle.js <<'JS'
(() => {
  function soon(f) { for (let i = 0; i < 50; i++) String(i); setTimeout(() => f(7), 5); }
  function g(n) { console.log(n); }
  soon(g);
})();
//# sourceMappingURL=bundle.js.map
JS
cat >bundle.js.map <<'JSON'
{"version": 3, "sources": ["node_modules/@scope/soon/index.js", "src/app.ts"],
 "sourcesContent": [null, "import soon from '@scope/soon';\n\nfunction greet(n: number) { console.log(n); }\n\nsoon(greet);\n"],
 "names": [], "mappings": ";AAAA;ACEA,WAAS;AAET"}
JSON
record bundle.js
has '^ app.ts:5 .*\*\*@scope/soon\*\*.*timer of 5 ms'
has '^ app.ts:3 .*“@scope/soon” calls “greet”'
lacks '^ [0-9]+ |Repeats'
"$looplab" run bundle.js --view steps --at 0:step=1 --shot first.svg >/dev/null
sed 's/<[^>]*>//g' first.svg | grep -q 'number' || fail "the original source is not shown"

# With a damaged map, or one outside the script's folder, the bundle itself is stepped through.
mkdir inner
sed 's|URL=|URL=../|' bundle.js >inner/bundle.js
record inner/bundle.js
lacks 'app.ts'
echo '{"mappings": "!"}' >bundle.js.map
record bundle.js
has '^ 3 .*g\(7\)'

cat >page.html <<'HTML'
<!DOCTYPE html>
<script src="first.js"></script>
<button id="go"
  onclick="count(2)">Go</button>
<script>
  function count(n) { console.log(n); }
  console.log('inline');
</script>
HTML
printf '\nconsole.log("first");\n' >first.js
record page.html --at 100ms:click=go
has '^ first.js:2 .*console.log'
has '^ 7 .*console.log<br>page.html $'
has '^ 6 .*count\(2\)<br>onclick\([A-Za-z]+Event\) $'
lacks '^ 1 |first task'
