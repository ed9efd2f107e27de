#!/usr/bin/env bash
# Work that visibly ends is followed, and shows its progress on a terminal. Usage: progress.sh LOOPLAB
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/../expect.sh"

script -qec true /dev/null </dev/null >/dev/null 2>&1 || skip "there is no script(1) to make a terminal"

# KIND SCRIPT. Each would take many seconds, so it is ended once it has shown that.
shows_progress() {
  echo "$2" >work.js
  script -qefc "exec '$looplab' run work.js" /dev/null </dev/null >terminal.txt 2>&1 &
  local pid=$!
  started+=("$pid")
  until grep -qs "a long $1 is [0-9]*% done" terminal.txt; do
    kill -0 "$pid" 2>/dev/null || fail "no progress was shown for $2: $(cat terminal.txt)"
    sleep 0.05
  done
  kill "$pid"
}

shows_progress loop 'const a = Array(16000).fill(1); let n = 0; for (let i = 0; i < a.length; i++) a.forEach(() => n++);'
shows_progress loop 'const a = Array.from({length: 2e5}, (_, i) => i); a.filter((x) => a.indexOf(-x) < 0);'
shows_progress recursion 'const fib = (n) => n < 2 ? n : fib(n - 1) + fib(n - 2); fib(40);'
