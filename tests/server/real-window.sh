#!/usr/bin/env bash
# A speaker cures a real server in a real window. With $SHOTS set to a folder, it saves the screen there.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/server/real-node.sh
source "$tests/server/real-node.sh"
# shellcheck source=tests/window/display.sh
source "$tests/window/display.sh"

shoot() {
  if [ -n "${SHOTS:-}" ]; then sleep "${2:-0}" && convert xwd:Xvfb_screen0 "$SHOTS/$1.png"; fi
}

said() {
  grep -qF -- "$1" "${2:-out.txt}"
}

# NAME MILLISECONDS
write_handler() {
  cat >handler.js <<END
let count = 0;
module.exports = function $1(response) {
  for (const end = Date.now() + $2; Date.now() < end;);
  if (++count % 50 === 0) console.log('$1', count);
  response.end();
};
END
}

# Each start asks for the port of the first.
cat >app.js <<'END'
const fs = require('fs'), handler = require('./handler.js');
const server = require('http').createServer((request, response) => handler(response));
server.listen(fs.existsSync('port') ? +fs.readFileSync('port') : 0, '127.0.0.1', () => {
  fs.writeFileSync('port', `${server.address().port}`);
  console.log('listening');
});
END
write_handler slow 30
open_window --node --engine real app.js --stats stats.json
eventually said listening
shoot listening 0.5
xdotool key 7
eventually said 'slow 50'
xdotool key space
shoot paused 1
xdotool key space
eventually said 'slow 100'

# A file that the program loads is watched too, even after a mistake in it.
echo 'not JavaScript' >handler.js
eventually said SyntaxError err.txt
shoot broken 0.5
write_handler cured 2
eventually said 'cured 500'
shoot cured
xdotool key Tab
shoot next-view 1
close_window
holds stats.json '.versions | length == 2 and .[0].cause.function == "slow" and .[1].routes[0].errors == 0'
expect_all_gone
