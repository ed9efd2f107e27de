#!/usr/bin/env bash
# What a recorded case cannot show of a page: places, refusals, limits and packages.
# Usage: pages.sh LOOPLAB
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/../expect.sh"

# STATUS ARGS...
run() {
  local status=0
  "$looplab" run "${@:2}" >out.txt 2>err.txt || status=$?
  [ "$status" -eq "$1" ] || fail "status $status, not $1: $(cat err.txt)"
}
prints() { [ "$(tr '\n' ' ' <out.txt)" = "$1 " ] || fail "printed $(cat out.txt)"; }
says() { grep -q -- "$1" err.txt || fail "\"$1\" is not in: $(cat err.txt)"; }

cat >pen.html <<'END'
<!DOCTYPE html>
<link rel="stylesheet" href="./style.css">
<button id="go" onclick="first(); missing()">Go</button> <canvas></canvas>
<select id="way" onchange="console.log(this.value)"><option>one<option>two</select>
<script>function first() { setTimeout(() => null.x); }</script>
<script>let = ;</script>
<script src="https://cdn.invalid/library.js"></script><script src="./script.js"></script>
END
echo 'body { display: grid; float: left; outline: 1px; filter: blur(1px) } button { opacity: 0.5; transition: opacity 1s }' >style.css
cat >script.js <<'END'
go.ontransitionrun = () => console.log('a frame had no style');
console.log(getComputedStyle(go).opacity);
undefined.y;
END
run 1 pen.html --at 100ms:click=go --at 200ms:click=way
prints '0.5 two'
says '^pen.html:3:35: Uncaught ReferenceError'
says '^pen.html:5:49: Uncaught TypeError'
says '^  <script>function first'
says '^pen.html:6:15: Uncaught SyntaxError'
says "^pen.html:7:.*'https://cdn.invalid/library.js'.*--engine real"
says '^script.js:3:10: Uncaught TypeError'
says 'pen.html:3:58: "<canvas>" .*--engine real'
says 'style.css: "display: grid", "float: left" are .*--engine real'
says 'style.css: "outline", "filter" are not drawn'

printf '\xef\xbb\xbf<P ID=a>b\r\n<SCRIPT TYPE=" Text/JavaScript ">\r\nconsole.log(a.id)</SCRIPT>' >SAVED.HTM
run 0 SAVED.HTM
prints a
run 0 - <SAVED.HTM
prints a
printf '<p>caf\xe9' >latin.html
run 0 latin.html
says 'latin.html:1:7: this is not UTF-8'

mkdir -p site/node_modules/{old,new}
echo 'console.log("outside")' >outside.js
echo 'exports.mode = process.env.NODE_ENV + require("./more.json").mark;' >site/node_modules/old/index.js
echo '{"mark": "!"}' >site/node_modules/old/more.json
echo '{"exports": {"node": "./none.js", "import": "./main.js"}}' >site/node_modules/new/package.json
echo 'export { mode as default } from "old";' >site/node_modules/new/main.js
cat >site/index.html <<'END'
<script type="module">import mode from 'new'; console.log(mode)</script>
<script type="module">import 'absent'</script>
<script src="../outside.js"></script><script type="importmap">{,}</script>
END
run 1 site/index.html
prints 'development!'
says "index.html:2:30: .*'absent'.*node_modules"
says "cannot load 'outside.js'"
says 'index.html:3:.*the import map is not JSON'

# What libraries look for is named in one line, however many tasks they take.
echo 'window.WebSocket; setTimeout(() => window.indexedDB);' >site/node_modules/old/tests.js
echo '<script src="node_modules/old/tests.js"></script>' >site/library.html
run 0 site/library.html
says '^looplab: libraries did without .*: WebSocket, indexedDB; try --engine real$'
[ "$(wc -l <err.txt)" -eq 1 ] || fail "more than one note: $(cat err.txt)"

printf '<script>0</script>%.0s' $(seq 5001) >many.html
run 3 many.html
says '5,000 inline scripts'
echo '<body><script>document.write("<script src=outside.js><\/script>"); for (;;) document.write("x")</script>' >writes.html
run 3 writes.html
says '1,000 calls of document.write'
printf '<div>%.0s' $(seq 300) >deep.html
run 3 deep.html
says '256 nodes deep'
