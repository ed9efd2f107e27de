#!/usr/bin/env bash
# What is sent to a real server, where, and how it is counted.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/server/real-node.sh
source "$tests/server/real-node.sh"

# CONDITION PATH ARGS...
expect_of_route() {
  expect_of_program ".routes[0] | $1" causes.js --at "0ms:load=$2" "${@:3}"
}

expect_whole_request() {
  echo -n '{"id":1}' >body.json
  expect_of_route '.errors == 0' /echo --at 0ms:rate=5 --at 0ms:method=put --at 0ms:body=@body.json --at '0ms:header=X-Token: abc'
  has_text out.txt 'PUT application/json abc {"id":1}'
}

expect_two_rows() {
  run_real 0 --view compare server-blocking server-slices --for 5s --at 0ms:load=/export --at 0ms:rate=10
  has_text out.txt 'server-blocking.js: ' 'server-slices.js: '
}

# A port of the test's own, which is none of the program's.
expect_no_other_port() {
  node -e 'const fs = require("fs"), server = require("net").createServer(() => fs.writeFileSync("reached", ""));
    server.listen(0, "127.0.0.1", () => console.log(server.address().port));
    setTimeout(process.exit, 120e3);' >port.txt &
  local bystander=$! deadline=$((SECONDS + 60))
  until [ -s port.txt ] || [ $SECONDS -gt $deadline ]; do sleep 0.05; done
  expect_of_program '.routes == []' causes.js --for 3s --at "0ms:load=:$(cat port.txt)/health"
  kill $bystander
  has_text err.txt "did not listen on port $(cat port.txt)"
  [ ! -e reached ] || fail "a request went to another program"
}

expect_trace_of_load() {
  run_real 0 --node causes.js --for 3s --at 0ms:load=/health --at 0ms:rate=5 --trace trace.json
  has_text trace.json traceEvents
}

expect_missing_body() {
  run_real 1 --node causes.js --at 0ms:body=@absent.json --at 0ms:load=/echo
  has_text err.txt 'absent.json: No such file'
}

expect_cluster_and_closing() {
  cat >cluster.js <<'END'
const cluster = require('cluster'), http = require('http');
if (cluster.isPrimary) http.createServer().listen(0, '127.0.0.1', function () { this.close(() => cluster.fork()); });
else http.createServer((request, response) => response.end()).listen(0, '127.0.0.1');
END
  expect_of_program '.routes[0] | .requests > 0 and .errors == 0' cluster.js --at 0ms:rate=5 --at 0ms:load=/
}

meanwhile expect_of_route '.timeouts >= 1 and .timeouts == .requests' /never --at 0ms:clients=2
meanwhile expect_of_route '.requests > 0 and .bad_statuses == .requests' /missing --at 0ms:rate=20
meanwhile expect_of_route '.requests > 0 and .dropped == .requests and .latency_ms == null' /drop --at 0ms:rate=20
for check in whole_request two_rows no_other_port trace_of_load missing_body cluster_and_closing; do
  meanwhile expect_$check
done
for handler in pool workers streaming; do
  meanwhile expect_of_program '.routes[0] | .requests > 0 and .errors == .timeouts' server-$handler --at 0ms:rate=1 --at 0ms:load=/export
done

# A server that does 25 a second falls behind a rate of 50, and that wait counts.
expect_of_program '.routes[0].latency_ms.max > 1000' server-blocking --at 0ms:rate=50 --at 0ms:load=/export
expect_of_route '.errors == 0 and .requests + .waiting >= 2000' /health --at 0ms:clients=2000
expect_refusal 2 'requests go only to the program itself' run --node --engine real causes.js --at 0ms:load=health
expect_refusal 2 'one line' run --node --engine real causes.js --at 0ms:header=nothing
wait_for_others
expect_all_gone
