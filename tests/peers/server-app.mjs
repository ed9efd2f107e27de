// The real server that server.mjs starts: an export that awaits a query and then works, beside a
// health check.
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { setImmediate } from 'node:timers/promises';

const HOST = '127.0.0.1';
const SLICE_MS = 5;
const setup = JSON.parse(process.argv[2]);

const database = [];
while (database.length < setup.connections) {
  database.push(net.connect({ host: HOST, port: setup.database, noDelay: true }));
  await once(database.at(-1), 'connect');
}

async function query() {
  const connection = database.shift();
  connection.write('q');
  await once(connection, 'data');
  database.push(connection);
}

function work(ms) {
  for (const end = performance.now() + ms; performance.now() < end;);
}

const handlers = {
  blocking() {
    work(setup.work_ms);
  },
  async slices() {
    for (let done = 0; done < setup.work_ms; done += SLICE_MS) {
      if (done > 0) await setImmediate();
      work(SLICE_MS);
    }
  },
};

const server = http.createServer({ keepAliveTimeout: 0 }, async (request, response) => {
  if (request.url !== '/health') await query();
  if (request.url === '/export') await handlers[setup.handler]();
  response.end('ok');
});
server.listen(0, HOST, () => process.send(server.address().port));
process.on('message', () => {
  const { user, system } = process.threadCpuUsage();
  process.send({ cpu: (user + system) / 1000, awake: performance.eventLoopUtilization().active });
});
process.on('disconnect', () => process.exit());
