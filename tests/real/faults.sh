#!/usr/bin/env bash
# Browsers that are missing, die, or send what cannot be used.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/real/browser.sh
source "$tests/real/browser.sh"

touch page.html
if [ ! -d /Applications ]; then
  PATH=/nowhere LOOPLAB_CHROMIUM='' "$looplab" run --engine real page.html 2>err.txt && fail "it ran with no browser"
  has_text err.txt 'needs Chromium, Chrome or Edge' 'apt install' LOOPLAB_CHROMIUM
fi
LOOPLAB_CHROMIUM=/no/browser expect_refusal 1 'LOOPLAB_CHROMIUM is "/no/browser"' run --engine real page.html
expect_refusal 1 'missing.html: No such file' run --engine real missing.html

command -v node >/dev/null || skip "there is no node to run the mock browser"
export LOOPLAB_CHROMIUM=$tests/real/mock-browser.mjs

FAULT=stillborn run_real 1 page.html
has_text err.txt 'ended with status 127: error while loading shared libraries: libnss3.so'
FAULT="cut" run_real 1 page.html --for 60s
has_text err.txt 'the browser ended with status 9'
FAULT=oversized run_real 1 page.html
has_text err.txt 'over the limit of 64 MB'
has_text out.txt 'went on'
FAULT=garbled run_real 1 page.html
has_text err.txt 'could not be read as JSON'
has_text out.txt 'went on'

FAULT=hollow run_real 0 page.html --shot shot.png --stats stats.json
has_text out.txt 'half a pair: �' 'went on'
has_text err.txt 'the figures are estimates: no tracing here'
holds stats.json '.engine == "Chromium 1.2" and .exact_from_ms == null'

FAULT=mutated run_real 1 page.html --shot mutated.png
has_text out.txt 'went on'

FAULT=deaf run_real 1 page.html --at 10ms:stop --for 60s
has_text err.txt 'does not answer, even to a stop'
expect_all_gone
