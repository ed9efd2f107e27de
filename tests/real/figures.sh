#!/usr/bin/env bash
# Real pages without a window: the figures come from Chromium's trace, and name who did it.
# A busy machine makes any task longer and adds long ones, so only what it cannot cause is checked.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/real/browser.sh
source "$tests/real/browser.sh"
needs_browser

# Each way is real work, and only two of them are one task.
cues=()
for way in long microtasks timeout message yield background idle worker; do cues+=(--at "$((100 + ${#cues[@]} * 75))ms:$way=100ms"); done
run_real 0 "${cues[@]}" --stats stats.json
holds stats.json '(.engine | startswith("Chromium ")) and .exact_from_ms == 0'
holds stats.json '(.work | length) == 8 and all(.work[]; .finished and .took_ms >= 99)'
holds stats.json 'all(.work[0, 1]; .frames == 0) and ([.long_tasks[] | select(.duration_ms >= 99)] | length) >= 2'
holds stats.json 'any(.long_tasks[]; .function == "busy")'
holds stats.json '.frames.presented > 3'
"$looplab" run --for 1ms --stats model.json
jq -s -e '(.[0] | keys) - (.[1] | keys) == []' model.json stats.json >/dev/null || fail "the model's statistics have more members"

# The spinner goes on during a freeze, which must not hide it. A pause splits the trace in two, and
# the run ends in a freeze. A machine that was too busy to get that far is given more time.
told_all='any(.long_tasks[]; .function == "saveToDatabase" and .duration_ms >= 395)
  and (.interactions[0] | .type == "click" and .handling_ms >= 395) and .interactions[1].input_delay_ms == null
  and .work[0].finished == false and .frames.dropped > 0 and .long_tasks[-1].function == "busy"'
for unit in 100 500 1500; do
  run_real 0 spinner.html --at $((3 * unit))ms:click=.save --at $((10 * unit))ms:pause --at $((11 * unit))ms:pause \
    --at $((12 * unit))ms:spin --at $((15 * unit))ms:click=.save --for $((18 * unit))ms --stats stats.json --shot shot.png
  if jq -e "$told_all" stats.json >/dev/null; then break; fi
done
holds stats.json "$told_all"

if command -v node >/dev/null; then
  node "$tests/real/dev-server.mjs" >port.txt &
  started+=($!)
  comes_true test -s port.txt || fail "the dev server did not start"
  run_real 0 "http://127.0.0.1:$(cat port.txt)/" --stats stats.json
  holds stats.json '.blocked_by[0] | .function == "buildReport" and .file == "report.ts" and .line == 5'
  run_real 1 "http://127.0.0.1:$(cat port.txt)/broken"
  has_text err.txt 'the server answered with status 500'
  run_real 1 "http://127.0.0.1:$(cat port.txt)/hang-up"
  has_text err.txt 'the server hung up without an answer'
else
  echo "left out: a dev server, as there is no node"
fi

if has_react; then
  # A stall of the machine can fall into the second key, but not time and again.
  defers='[.interactions[] | select(.type != "click") | .handling_ms] | .[0] >= 395 and .[1] < .[0]'
  for _ in 1 2 3; do
    run_real 0 react.html --at 300ms:click=search --at 400ms:key=a --at '1s:click=[type=checkbox]' \
      --at 1.1s:click=search --at 1.2s:key=b --stats stats.json
    if jq -e "$defers" stats.json >/dev/null; then break; fi
  done
  has_text out.txt 'list "a"' 'list "ab"'
  holds stats.json "$defers"
  holds stats.json '.blocked_by[0] | .function == "Row" and .file == "react.html"'
fi
expect_all_gone
