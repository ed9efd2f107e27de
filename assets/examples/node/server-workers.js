// Real Node: the export goes to workers.
// looplab --engine real server-workers --at 0ms:load=/export --at 0ms:probe=/health
const http = require('node:http');
const { setTimeout } = require('node:timers/promises');
const { Worker, isMainThread, parentPort } = require('node:worker_threads');

const now = performance.now.bind(performance);
const query = () => setTimeout(5, Array.from({ length: 2000 }, (_, id) => ({ id })));

function toCsv(rows) {
  // 40 ms for all the rows
  const end = now() + rows.length / 50;
  while (now() < end);
  return rows.map((r) => r.id).join();
}

const workers = Array.from({ length: isMainThread ? 4 : 0 }, () => {
  const worker = new Worker(__filename), waiting = [];
  worker.on('message', (csv) => waiting.shift()(csv));
  return { worker, waiting };
});

async function exportRows(response) {
  const rows = await query();
  const { worker, waiting } = workers.reduce((a, b) => (b.waiting.length < a.waiting.length ? b : a));
  worker.postMessage(rows);
  response.end(await new Promise((resolve) => waiting.push(resolve)));
}

const server = http.createServer((request, response) => {
  if (request.url === '/export') exportRows(response);
  else response.end('ok');
});
if (isMainThread) server.listen(0, '127.0.0.1');
else parentPort.on('message', (rows) => parentPort.postMessage(toCsv(rows)));
