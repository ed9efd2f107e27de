#!/usr/bin/env bash
# Real servers under real load: the cause is named, and failures are counted.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/server/real-node.sh
source "$tests/server/real-node.sh"

# CONDITION FILE PATH ARGS...
expect_of_load() {
  expect_of_program "$1" "$2" --for 2500ms --at "0ms:load=$3" --at 0ms:probe=/health "${@:4}"
}

# FUNCTION FILE PATH
expect_blame() {
  local line
  line=$(grep -n "function $1" "$2" | cut -d: -f1)
  expect_of_load ".cause | .kind == \"${4:-function}\" and .function == \"$1\" and .file == \"$2\" and .line == $line
    and (.headline | test(\"/health waits\"))" "$2" "$3"
}

expect_blame addUp causes.js /loop
expect_blame readReport causes.js /json
expect_blame checkPassword causes.js /password
expect_blame validate causes.js /regexp
expect_blame countDown causes.js /ticks ticks
expect_of_load '.cause.kind == "pool"' causes.js /pool
expect_of_load '.cause.kind == "waiting" and .routes[0].latency_ms.p50 >= 200' causes.js /upstream

if [ -d "$tests/peers/node_modules/fastify" ]; then
  ln -s "$tests/peers/node_modules" node_modules
  expect_blame buildExport express.js /export
  expect_blame buildExport fastify.mjs /export
else
  echo "left out: Express and Fastify, as tests/peers has no node_modules"
fi
