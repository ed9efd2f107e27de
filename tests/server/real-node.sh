# shellcheck shell=bash
# What the tests of real Node share. Source it after expect.sh.
: "${tests:?}"
# shellcheck source=tests/real/browser.sh
source "$tests/real/browser.sh"

node -e 'process.exitCode = +(parseInt(process.versions.node, 10) < 22)' 2>/dev/null ||
  skip "there is no Node 22 or newer"
cp -R "$tests/server/real/." .

# CONDITION FILE ARGS...: the condition holds of the statistics of that program.
expect_of_program() {
  run_real 0 --node --stats stats.json "${@:2}"
  holds stats.json "$1"
}

# COMMAND...: runs it in a folder of its own, beside others, since each load takes seconds.
meanwhile() {
  local own
  own=$(mktemp -d "$PWD/run.XXXXXX")
  cp -R "$tests/server/real/." "$own"
  (cd "$own" && "$@") &
  others+=($!)
}

wait_for_others() {
  local other status=0
  for other in "${others[@]}"; do wait "$other" || status=$?; done
  others=()
  return $status
}
