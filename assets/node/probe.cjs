// What `node --require` loads before the program, on its main thread and in each of its workers.
// --import would do too, but it runs a CommonJS program as a module's job, in another order.
'use strict';
const { subscribe } = require('diagnostics_channel');
const { setInterval } = require('timers');
const threads = require('worker_threads');
const { END, STATE, STARTING, RUNNING, EXITING, view } = require('./marks.cjs');
const { observe } = require('./observer.cjs');
const { inject } = require('./work.cjs');

const OLDEST_NODE = 22, MEMORY = 'looplab:memory';
const PROFILE_TURN_US = 5e6, EXIT_PATIENCE_MS = 1000;

// A worker that is terminated cannot say so itself.
function endRingsOfWorkers(shared, now) {
  subscribe('worker_threads', ({ worker }) => {
    const id = worker.threadId;
    worker.once('exit', () => {
      const ring = shared.rings.find((each) => each.isOwnedBy(id));
      ring?.write(END, now());
      ring?.changeOwner(id, 0);
    });
  });
}

// A detached child leaves the process group that looplab ends. So a shell ends it, as soon as the
// pipe from this process closes.
function guardDetachedChildren(onChild) {
  let isOwnSpawn = false;
  subscribe('child_process', ({ process: child }) => isOwnSpawn || child.once('spawn', () => {
    onChild();
    try { process.kill(-child.pid, 0); } catch { return; }
    isOwnSpawn = true;
    const guard = require('child_process').spawn('/bin/sh', ['-c', `read _; kill -s KILL -- -${child.pid}`],
      { detached: true, stdio: ['pipe', 'ignore', 'ignore'] }).on('error', () => {});
    isOwnSpawn = false;
    guard.unref();
    guard.stdin.unref();
    child.once('exit', () => guard.stdin.destroy());
  }));
}

// Gives the function that looks for servers that have closed.
function reportServers(port) {
  const open = new Map(), onlyIPv6 = new WeakSet();
  subscribe('tracing:net.server.listen:asyncStart', ({ server, options }) => options?.ipv6Only && onlyIPv6.add(server));
  subscribe('tracing:net.server.listen:asyncEnd', ({ server }) => {
    const { address, port: number } = server.address() ?? {};
    const everywhere = { '0.0.0.0': '127.0.0.1', '::': onlyIPv6.has(server) ? '::1' : '127.0.0.1' };
    const place = { host: everywhere[address] ?? address ?? '', port: number ?? 0, tls: 'setSecureContext' in server };
    open.set(server._handle, place); // `cluster` takes the handle from its server
    port.postMessage({ type: 'listening', ...place });
  });
  return () => open.forEach((place, handle) => {
    if (!(handle?.fd >= 0) && open.delete(handle)) port.postMessage({ type: 'closed', ...place });
  });
}

// V8 lists all compiled code whenever its profiler starts, which takes long. One profile is
// therefore always kept going, while the monitor takes short ones.
function keepProfilerStarted() {
  const { profile, profileEnd } = require('inspector').console;
  let turn = 0, turnedAt = 0;
  profile('looplab 0');
  return (time) => {
    if (time - turnedAt < PROFILE_TURN_US) return;
    turnedAt = time;
    profile(`looplab ${++turn}`);
    profileEnd(`looplab ${turn - 1}`);
  };
}

function probeMainThread() {
  const shared = view(), { control } = shared;
  const { port1: port, port2 } = new threads.MessageChannel();
  new threads.Worker(`${__dirname}/monitor.cjs`, {
    workerData: { memory: shared.memory, port: port2 }, transferList: [port2],
    env: {}, execArgv: [], stdout: true, stderr: true,
  }).unref();
  const turnProfile = (Atomics.wait(control, STATE, STARTING), keepProfilerStarted());
  threads.setEnvironmentData(MEMORY, shared.memory);
  const findClosedServers = reportServers(port);
  const onRound = (time) => { findClosedServers(); turnProfile(time); };
  const observer = observe({ ring: shared.rings[0], origin: shared.origin[0], own: port, seesPool: true, onRound });
  endRingsOfWorkers(shared, observer.now);
  guardDetachedChildren(() => port.postMessage({ type: 'child' }));
  port.on('message', (work) => work && inject(work, shared, observer)).unref();

  // Node would wait for the monitor as for any debugger, and say so.
  function finish() {
    if (Atomics.compareExchange(control, STATE, RUNNING, EXITING) !== RUNNING) return;
    observer.beginTask('hidden');
    port.postMessage({ type: 'exiting' });
    Atomics.wait(control, STATE, EXITING, EXIT_PATIENCE_MS);
  }
  process.on('exit', finish);
  const { _kill: kill } = process;
  process._kill = function (id, signal) {
    const name = Object.entries(require('os').constants.signals).find(([, number]) => number === signal)?.[0];
    if (name && [0, -1, process.pid, -process.pid].includes(+id) && process.listenerCount(name) === 0) finish();
    return kill.call(this, id, signal);
  };
}

function probeWorker(memory) {
  const shared = view(memory);
  const ring = shared.rings.slice(1).find((each) => each.changeOwner(0, threads.threadId));
  if (!ring) return;
  // It wakes the loop, so that the end of the last task is marked.
  const own = setInterval(() => {}, 20).unref();
  endRingsOfWorkers(shared, observe({ ring, origin: shared.origin[0], own }).now);
  guardDetachedChildren(() => {});
}

// The program sees no trace of these files, and its child processes do not load them.
const place = process.execArgv.indexOf(__filename);
if (place > 0) process.execArgv.splice(place - 1, 2);
for (const file in require.cache) if (file.startsWith(`${__dirname}/`)) delete require.cache[file];

if (parseInt(process.versions.node, 10) < OLDEST_NODE) {
  require('fs').writeSync(4, `${JSON.stringify({ type: 'failure', text: `it needs Node ${OLDEST_NODE} or newer, and the one on PATH is ${process.versions.node}` })}\n`);
  process.exit(1);
} else if (threads.isMainThread) {
  probeMainThread();
} else if (threads.getEnvironmentData(MEMORY) && !threads.isInternalThread) {
  probeWorker(threads.getEnvironmentData(MEMORY));
}
