// Real Node: an export holds up every request.
// looplab --engine real server-blocking --at 0ms:load=/export --at 0ms:probe=/health
const http = require('node:http');
const { setTimeout } = require('node:timers/promises');

const now = performance.now.bind(performance);
const query = () => setTimeout(5, Array.from({ length: 2000 }, (_, id) => ({ id })));

function toCsv(rows) {
  // 40 ms for all the rows
  const end = now() + rows.length / 50;
  while (now() < end);
  return rows.map((r) => r.id).join();
}

async function exportRows(response) {
  const rows = await query();
  response.end(toCsv(rows));
}

const server = http.createServer((request, response) => {
  if (request.url === '/export') exportRows(response);
  else response.end('ok');
});
server.listen(0, '127.0.0.1');
