#!/usr/bin/env bash
# What a trace does not tell is null in the statistics, and is said on screen. Usage: stats.sh LOOPLAB
# shellcheck source=tests/expect.sh
. "$(dirname "$0")/../expect.sh"

recorded=$tests/export/chromium-trace.json
# NAME FILTER: the recording with only the events that pass.
keep() {
  jq "[.traceEvents[] | select($2)]" "$recorded" >"$1"
}
# FILE TEXT [ARGS]
shows() {
  "$looplab" run "$1" "${@:3}" --shot shown.svg >/dev/null
  sed 's/<[^>]*>//g' shown.svg | tr -d ' \n' | grep -qF "${2// /}" || fail "$1 is drawn without: $2"
}

keep no-tasks.json '.name != "RunTask"'
expect_stats '(.missing | index("tasks")) and (.long_tasks | length) == 2 and .loop_delay_ms == null' no-tasks.json
shows no-tasks.json 'inferred'

keep short-work.json '.name != "RunTask" and (.dur // 0) < 9000'
expect_stats '.long_tasks == null and .total_blocking_ms == null' short-work.json
shows short-work.json 'long tasks unknown'

keep no-frames.json '.name | test("Frame$") | not'
expect_stats '.frames == null and .refresh_hz == null and .inp_ms == 232' no-frames.json
shows no-frames.json 'frames unknown'

keep no-timing.json '.name != "EventTiming"'
expect_stats '.interactions == null and .inp_ms == null and .frames.dropped == 19' no-timing.json
shows no-timing.json 'INP unknown'

expect_stats '.missing == ["stacks"] and .blocked_by == null and .long_tasks[0].function == null' "$recorded"
keep whole.json true
sed '$d' whole.json >unclosed.json
expect_stats '(.missing | index("end")) and .frames.dropped == 19' unclosed.json
shows unclosed.json 'unfinished'

# The header counts what is in view.
shows whole.json '2 long tasks'
shows whole.json '1 long task' --span 350ms..450ms
