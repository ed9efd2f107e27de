// Real Node: the export is sent in batches.
// looplab --engine real server-streaming --at 0ms:load=/export --at 0ms:probe=/health
const http = require('node:http');
const { pipeline } = require('node:stream/promises');
const { setTimeout } = require('node:timers/promises');

const now = performance.now.bind(performance);
const query = () => setTimeout(5, Array.from({ length: 2000 }, (_, id) => ({ id })));

function toCsv(rows) {
  // 40 ms for all the rows
  const end = now() + rows.length / 50;
  while (now() < end);
  return rows.map((r) => r.id).join();
}

async function* cursor() {
  const rows = await query();
  while (rows.length > 0) yield setTimeout(1, rows.splice(0, 100));
}

async function* encode(batches) {
  for await (const rows of batches) yield toCsv(rows);
}

function exportRows(response) {
  pipeline(cursor, encode, response).catch(() => response.destroy());
}

const server = http.createServer((request, response) => {
  if (request.url === '/export') exportRows(response);
  else response.end('ok');
});
server.listen(0, '127.0.0.1');
