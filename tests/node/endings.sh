#!/bin/sh
# What the cases cannot show: exit statuses, standard error, the sandbox, the limits and the stop.
#
#   endings.sh LOOPLAB
set -u
looplab=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/inside"
cd "$scratch/inside" || exit 1
echo 'console.log("SECRET")' >../secret.js
ln -s ../secret.js link.js
mkfifo pipe
failed=0

# expect STATUS TEXT SOURCE [OPTION...]: the run ends with that status, and says that somewhere.
expect() {
    status=$1 text=$2 source=$3
    shift 3
    printf '%s\n' "$source" >main.js
    "$looplab" run --node "$@" main.js >../said 2>&1 </dev/null
    actual=$?
    if [ "$actual" -ne "$status" ] || ! grep -qF -- "$text" ../said ||
        grep -qE '^SECRET|^never|Sanitizer|runtime error:' ../said; then
        printf 'FAIL %s\n  wanted status %s and "%s", got status %s:\n' "$source" "$status" "$text" "$actual"
        head -n 30 ../said
        failed=1
    fi
}

# Errors
expect 1 'main.js:2:16: Uncaught Error: late' 'setTimeout(() => {
throw new Error("late") }); setTimeout(() => console.log("never"), 9)'
expect 1 '  Promise.reject(new Error("lost"))' 'Promise.reject(new Error("lost"))'
expect 1 'rejected with the reason "7"' 'Promise.reject(7)'
expect 7 'Error: again' 'process.on("uncaughtException", () => { throw new Error("again") }); throw 1'
expect 13 'top-level await never settled' 'await new Promise(() => {})'
expect 4 'done' 'process.exitCode = 4; console.log("done")'
expect 5 'exit 1' 'process.on("exit", (code) => { console.log("exit", code); process.exitCode = 5 }); throw 1'
expect 1 'Error: in the worker' 'new (require("worker_threads").Worker)("throw new Error(\"in the worker\")", { eval: true })'
echo 'let 1' >broken.js
expect 1 'broken.js:1:5' 'require("./broken")'
expect 0 'a race: setTimeout runs before setImmediate' 'setTimeout(() => {}); setImmediate(() => {})'
expect 0 'a race: setTimeout runs before setImmediate' 'setTimeout(() => {}); setImmediate(() => {}); console.log()'
expect 0 "first output takes" 'setTimeout(() => {}, 3); setImmediate(() => {}); console.log()'
expect 0 'ab: open' 'require("stream/promises").pipeline(["a", "b"], process.stdout).then(() => process.stdout.write(": open"))'

# What is not modelled fails by name.
expect 1 'node:http is not modelled' 'require("http")'
expect 1 'main.js:1:17: Uncaught' 'import net from "node:net"'
expect 1 'fs.writeFileSync is not modelled' 'require("fs").writeFileSync("made", "")'
expect 0 'process.stdin is not modelled' 'try { process.stdin } catch {}'
expect 1 'The option windowBits of zlib is not modelled' 'require("zlib").gzipSync("a", { windowBits: 9 })'
expect 1 '(IDNA) is not modelled' 'new URL("http://bücher.example/")'
expect 1 'fs.writeFileSync is not modelled' 'import { writeFileSync } from "fs"; writeFileSync("made", "")'
expect 1 'W_OK or X_OK is not modelled' 'require("fs").accessSync(".", 1)'
for member in 'new (require("stream").Readable)().readableBuffer' 'new (require("stream").Writable)().writableBuffer' \
    'new (require("stream"))().pipe' 'require("stream").destroy' 'performance.setResourceTimingBufferSize' \
    'require("fs/promises").open' 'require("zlib").createGzip().flush' 'process.versions.v8'; do
    expect 0 "${member##*.} is not modelled" "if ($member) console.log('never')"
done
expect 1 'without --node' 'document.title'
expect 1 'in ES module scope' 'import "node:fs"; require("fs")'

# The sandbox
for path in ../secret.js link.js "$scratch/secret.js" ../absent; do
    expect 1 EACCES "console.log(require('fs').readFileSync('$path', 'utf8'))"
    expect 1 EACCES "require('fs').createReadStream('$path').pipe(process.stdout)"
    expect 1 'Cannot find module' "require('./$path')"
    expect 1 'Cannot find module' "import './$path'"
    expect 1 'Cannot find module' "new (require('worker_threads').Worker)('./$path')"
done
expect 1 EACCES 'require("fs").readdirSync("..")'
mkdir .ssh
cp ../secret.js .ssh/key.js
ln -s .ssh keys
for path in .ssh/key.js keys/key.js .ssh/absent; do
    for route in "require('fs').readFileSync('$path')" "require('fs').statSync('$path')" \
        "require('fs').readdirSync('$path/..')" "require('./$path')" "import './$path'" \
        "new (require('worker_threads').Worker)('./$path')"; do
        expect 1 'may not read hidden files' "$route"
    done
done
expect 0 'listed: false' 'console.log("listed:", require("fs").readdirSync(".").includes(".ssh"))'
expect 0 "the list of '.' is incomplete" 'require("fs").readdirSync(".")'
# pnpm links to its packages, which find theirs beside them.
mkdir -p node_modules/.pnpm/a@1/node_modules/a node_modules/.pnpm/a@1/node_modules/b
echo 'require("b")' >node_modules/.pnpm/a@1/node_modules/a/index.js
echo 'console.log("from b")' >node_modules/.pnpm/a@1/node_modules/b/index.js
ln -s .pnpm/a@1/node_modules/a node_modules/a
expect 0 'from b' 'import "a"'
expect 1 EINVAL 'require("fs").readFileSync("pipe")'
expect 1 'for writing is not modelled' 'require("fs").openSync("made", "w")'
expect 0 'undefined' 'console.log(process.env.PATH)'
[ ! -e made ] || failed=1

# A package.json makes a .js file a module, whose promises come before its ticks.
echo '{ "type": "module" }' >package.json
expect 0 'promise,tick' 'const all = []; process.nextTick(() => console.log(all + ",tick")); queueMicrotask(() => all.push("promise"))'
rm package.json

# Limits
expect 3 'too many threads' 'for (;;) new (require("worker_threads").Worker)("", { eval: true })'
expect 3 'runaway memory' 'const all = []; for (;;) all.push(Buffer.alloc(1e7))'
expect 3 'runaway memory' 'for (;;) require("crypto").pbkdf2("a", "b", 1, 1e7, "sha1", () => {})'

expect 0 'packed' 'const pack = require("util").promisify(require("zlib").gzip);
(async () => { for (let i = 0; i < 2500; i++) await pack("a"); console.log("packed") })()'

# QuickJS 2025-04-26 cannot read import attributes, so this is no conformance case.
echo '{ "name": "from JSON" }' >data.json
if echo 'import "path" with {};' | "$looplab" run --node - 2>/dev/null; then
    expect 0 'from JSON' 'import data from "./data.json" with { type: "json" }; console.log(data.name)'
fi

# The stop ends a freeze, and the loop goes on.
for freeze in 'for (;;);' '(function again() { process.nextTick(again) })()' \
    'require("crypto").pbkdf2Sync("a", "b", 2e9, 8, "sha256")' \
    'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)' \
    'new (require("stream").Readable)({ read() { this.push("a") } }).resume()'; do
    expect 0 'alive' "setTimeout(() => console.log('alive'), 50); $freeze" --at 10ms:stop
done
exit "$failed"
