// Holds the modelled server against a real Node HTTP server under the same load, on loopback.
//
//   node tests/peers/server.mjs build/looplab [--clients N | --rate N] [--handler NAME]
//
// Takes about 40 s a handler and wants two idle cores. Exits 1 if a figure is over 20% off.
// docs/server.md has the method.
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';

const HOST = '127.0.0.1';
const CHECK_CONNECTIONS = 900;
const RATE_CONNECTIONS = 100;
const TOLERANCE = 0.2;
// Below this, a difference is the machine's scheduler and not the event loop.
const NOISE_MS = 1;
const PATIENCE_MS = 180_000;

const { values: options, positionals: [looplab] } = parseArgs({
  allowPositionals: true,
  options: {
    clients: { type: 'string', default: '200' },
    rate: { type: 'string' },
    handler: { type: 'string', multiple: true, default: ['blocking', 'slices'] },
  },
});

function model(handler) {
  const load = options.rate ? `rate=${options.rate}` : `clients=${options.clients}`;
  const args = ['run', '--view', 'server', '--at', `0ms:handler=${handler}`, '--at', `0ms:${load}`];
  return JSON.parse(execFileSync(looplab, [...args, '--stats', '-'])).server;
}

// The model's own arrival times, from POSIX's erand48().
function arrivals({ seed, load_ms }, stream, rate) {
  let state = BigInt(seed >>> 16) | BigInt(seed & 0xffff) << 16n | BigInt(stream) << 32n;
  const times = [];
  for (let at = 0; ; times.push(at)) {
    state = BigInt.asUintN(48, state * 0x5deece66dn + 11n);
    at += Math.trunc(-Math.log(1 - Number(state) / 2 ** 48) / rate * 1e6) / 1000;
    if (at >= load_ms) return times;
  }
}

async function connect(port, count) {
  const sockets = [];
  while (sockets.length < count) {
    sockets.push(net.connect({ host: HOST, port, noDelay: true }));
    await once(sockets.at(-1), 'connect');
  }
  return sockets;
}

// An answer is one small segment, so its first data is all of it.
async function get(socket, path) {
  const sent = performance.now();
  socket.write(`GET ${path} HTTP/1.1\r\nHost: ${HOST}\r\n\r\n`);
  await once(socket, 'data');
  return performance.now() - sent;
}

async function atTimes(times, start, sockets, path) {
  return Promise.all(times.map(async at => {
    await sleep(start + at - performance.now());
    const socket = sockets.shift();
    if (!socket) throw new Error(`too many requests for ${path} are waiting at once`);
    const latency = await get(socket, path);
    sockets.push(socket);
    return latency;
  }));
}

async function oneAfterAnother(sockets, start, loadMs) {
  const latencies = [];
  await sleep(start - performance.now());
  await Promise.all(sockets.map(async socket => {
    while (performance.now() < start + loadMs) latencies.push(await get(socket, '/export'));
  }));
  return latencies;
}

async function usage(server) {
  server.send('usage');
  return (await once(server, 'message'))[0];
}

async function measure(setup) {
  const database = net.createServer({ noDelay: true }, socket => {
    socket.on('data', () => setTimeout(() => socket.write('r'), setup.query_ms));
    socket.on('error', () => {});
  }).listen(0, HOST);
  await once(database, 'listening');
  const connections = setup.rate ? RATE_CONNECTIONS : setup.clients;
  const server = fork(new URL('server-app.mjs', import.meta.url),
    [JSON.stringify({ ...setup, connections, database: database.address().port })],
    { timeout: PATIENCE_MS });
  server.on('exit', () => server.killed || process.exit(1));
  const [port] = await once(server, 'message');
  const checkers = await connect(port, CHECK_CONNECTIONS);
  const exporters = await connect(port, connections);
  for (let round = 0; round < 20; round++) {
    await Promise.all([...checkers.map(socket => get(socket, '/health')),
      ...exporters.map(socket => get(socket, '/warm'))]);
  }

  const before = await usage(server);
  const start = performance.now() + 200;
  const [health, exports] = await Promise.all([
    atTimes(arrivals(setup, 0, setup.health_rate), start, checkers, '/health'),
    setup.rate ? atTimes(arrivals(setup, 1, setup.rate), start, exporters, '/export')
      : oneAfterAnother(exporters, start, setup.load_ms),
  ]);
  const after = await usage(server);
  const share = (after.cpu - before.cpu) / (after.awake - before.awake);
  console.log(`${setup.handler}: while awake, the server had ${Math.round(share * 100)}% of a core`);
  for (const socket of [...checkers, ...exporters]) socket.destroy();
  server.kill();
  database.close();
  return { export: exports, health };
}

const percentile = (times, rank) =>
  times.toSorted((a, b) => a - b)[Math.ceil(times.length * rank / 100) - 1];

setTimeout(() => { throw new Error('out of time'); }, PATIENCE_MS * options.handler.length).unref();
const rows = [];
for (const handler of options.handler) {
  const modelled = model(handler);
  for (const [endpoint, times] of Object.entries(await measure(modelled))) {
    for (const rank of [50, 99]) {
      const node = percentile(times, rank);
      const ours = modelled[endpoint].latency_ms[`p${rank}`];
      rows.push({
        handler, endpoint, figure: `p${rank}`,
        'Node, ms': +node.toFixed(1), 'looplab, ms': +ours.toFixed(1),
        'off by, %': +((ours / node - 1) * 100).toFixed(1),
        agrees: Math.abs(ours - node) <= Math.max(node * TOLERANCE, NOISE_MS),
      });
    }
  }
}
console.log(`Node ${process.version}`);
console.table(rows);
process.exitCode = rows.every(row => row.agrees) ? 0 : 1;
