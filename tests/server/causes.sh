#!/usr/bin/env bash
# Real servers under real load: the cause is named, and failures are counted.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/server/real-node.sh
source "$tests/server/real-node.sh"

# CONDITION FILE PATH. Without --for, the load lasts 5 s however slowly the program starts.
expect_of_load() {
  expect_of_program "$1" "$2" --at "0ms:load=$3" --at 0ms:probe=/health
}

# The same, where the loop is free. A stall of the machine inside a handler looks like a long call,
# but does not come time and again.
expect_of_free_loop() {
  (expect_of_load "$@") 2>/dev/null || (expect_of_load "$@") 2>/dev/null || expect_of_load "$@"
}

# FUNCTION FILE PATH [KIND]
expect_blame() {
  local line
  line=$(grep -n "function $1" "$2" | cut -d: -f1)
  expect_of_load ".cause | .kind == \"${4:-function}\" and .function == \"$1\" and .file == \"$2\" and .line == $line
    and (.headline | test(\"/health waits\"))" "$2" "$3"
}

meanwhile expect_blame addUp causes.js /loop
meanwhile expect_blame readReport causes.js /json
meanwhile expect_blame checkPassword causes.js /password
meanwhile expect_blame validate causes.js /regexp
wait_for_others

meanwhile expect_blame countDown causes.js /ticks ticks
if [ -d "$tests/peers/node_modules/fastify" ]; then
  ln -s "$tests/peers/node_modules" node_modules
  meanwhile expect_blame buildExport express.js /export
  meanwhile expect_blame buildExport fastify.mjs /export
else
  echo "left out: Express and Fastify, as tests/peers has no node_modules"
fi
wait_for_others

meanwhile expect_of_free_loop '.cause.kind == "pool"' causes.js /pool
meanwhile expect_of_free_loop '.cause.kind == "waiting" and .routes[0].latency_ms.p50 >= 199' causes.js /upstream
wait_for_others
