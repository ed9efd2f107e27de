#!/usr/bin/env bash
# Handouts: what is written and refused, and then how they work in real Chromium.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
has_scripts || skip "this build runs no scripts"
# shellcheck source=tests/real/browser.sh
source "$tests/real/browser.sh"

export SOURCE='
// </code></pre><script>alert(1)</script> &lt;
setTimeout(() => console.log("<b>third"));
Promise.resolve().then(() => console.log("second"));
console.log("first");
'
printf '%s' "$SOURCE" >'a <i>.js'
"$looplab" run --size 320x180 --shot chart.png
cat >talk.cues <<'END'
chapter=<i>Opening
title=</title></script><img src=x onerror=alert(1)> &amp; "é"
caption=</title></script><img src=x onerror=alert(1)> &amp; "é"
picture=chart.png
note=For the speaker alone

next: caption=A freeze
wait: myth=It is fast
fact=It is slow
200ms: long=1500ms

next: script=a <i>.js
quiz=print

next: caption=By task
script=a <i>.js
steps=task
END
"$looplab" talk.cues --handout talk.html >/dev/null
"$looplab" run talk.cues --handout - | cmp -s - talk.html || fail "two runs differ"
if grep -qF -e 'For the speaker' -e "$folder" talk.html; then fail "a note or a folder's name is in the handout"; fi
for _ in first again; do "$looplab" run 'a <i>.js' --handout script.html >/dev/null; done
[ "$(wc -c <script.html)" -lt 500000 ] || fail "a short script's handout has $(wc -c <script.html) bytes"
"$looplab" tour --handout tour.html >/dev/null 2>&1
[ "$(wc -c <tour.html)" -lt 5000000 ] || fail "the tour's handout has $(wc -c <tour.html) bytes"

echo '<p>mine' >mine.html
expect_refusal 1 'a page that looplab did not write' run order --handout mine.html
expect_refusal 2 'must end in .html' run order --handout order.pdf
expect_refusal 2 'a run of their own' run order --handout order.html --video order.mp4

needs_browser
[ -d "$tests/peers/node_modules/puppeteer-core" ] || skip "tests/peers has no node_modules"
node "$tests/real/handout.mjs" talk.html script.html tour.html
