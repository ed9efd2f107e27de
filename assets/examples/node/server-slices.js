// Real Node: the export lets others in.
// looplab --engine real server-slices --at 0ms:load=/export --at 0ms:probe=/health
const http = require('node:http');
const { setImmediate, setTimeout } = require('node:timers/promises');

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
  let csv = '';
  for (let first = 0; first < rows.length; first += 250) {
    csv += toCsv(rows.slice(first, first + 250));
    await setImmediate();
  }
  response.end(csv);
}

const server = http.createServer((request, response) => {
  if (request.url === '/export') exportRows(response);
  else response.end('ok');
});
server.listen(0, '127.0.0.1');
