// Real Node: native work goes to the pool.
// looplab --engine real server-pool --at 0ms:load=/export --at 0ms:probe=/health
const http = require('node:http');
const { setTimeout } = require('node:timers/promises');
const gzip = require('node:util').promisify(require('node:zlib').gzip);

const query = () => setTimeout(5, Array.from({ length: 2000 }, (_, id) => ({ id })));
const archive = require('node:crypto').randomBytes(2e6); // about 40 ms to compress

async function exportRows(response) {
  await query();
  response.end(await gzip(archive, { chunkSize: 1 << 21 }));
}

const server = http.createServer((request, response) => {
  if (request.url === '/export') exportRows(response);
  else response.end('ok');
});
server.listen(0, '127.0.0.1');
