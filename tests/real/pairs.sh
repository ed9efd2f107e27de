#!/usr/bin/env bash
# Real Chromium beside the model, beside itself, and in a talk.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
has_scripts || skip "this build runs no scripts"
# shellcheck source=tests/real/browser.sh
source "$tests/real/browser.sh"
needs_browser

# STATUS SCRIPT
check() {
  local status=0
  echo "$2" >script.js
  "$looplab" check script.js >out.txt 2>&1 || status=$?
  [ "$status" -eq "$1" ] || fail "status $status, not $1: $(cat out.txt)"
}
check 0 'setTimeout(() => console.log(5)); Promise.resolve({ two: 2 }).then(console.log); console.log(1);
  onload = () => console.log(4); document.addEventListener("DOMContentLoaded", () => console.log(3));'
check 1 'console.log("same"); console.log(typeof WebGLRenderingContext);'
has_text out.txt function
check 1 'console.log(crypto.randomUUID());'
has_text out.txt itself

for ms in 300 0; do
  echo "<button>Go</button><script>function slow() { for (const end = Date.now() + $ms; Date.now() < end;) for (let i = 0; i < 1e4; i++); }
    onclick = () => { slow(); document.body.append('done'); };</script>" >"$ms.html"
done
run_real 0 --view compare 300.html 0.html --at 200ms:click --stats stats.json
holds stats.json '[.. | objects | select(.function? == "slow" and .duration_ms >= 295)] | length == 1'

# Each script says which engine ran it. Going back opens the real one again.
echo 'console.log(typeof WebGLRenderingContext === "function" ? "real" : "model");' >which.js
printf '%s\n' engine=model script=which.js next engine=real script=which.js next engine=model script=which.js >talk.cues
run_real 0 --cues talk.cues --at 0.5s:next --at 1.5s:next --at 2s:back --for 3s
[ "$(uniq out.txt | xargs)" = 'model real model real' ] || fail "the talk printed: $(xargs <out.txt)"
expect_all_gone
