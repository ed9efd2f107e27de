// Calls every function of Node's modules, and of what they return, with random arguments and a
// random `this`, while callbacks and conversions do the same underneath. Anything may throw; nothing
// may crash, leak or hang. The test defines SEED before this.
let state = SEED;
const below = (n) => (state = (Math.imul(state, 1103515245) + 12345) >>> 0, (state >>> 8) % n);
const pick = (list) => list[below(list.length)];
const { writeSync } = require('fs');
const { exit } = process;
const turn = setImmediate;

const modules = ('assert buffer console crypto events fs fs/promises module os path perf_hooks process stream ' +
  'stream/promises timers timers/promises url util worker_threads zlib').split(' ').map((name) => require(name));
const { Readable, Writable, PassThrough, pipeline } = require('stream');
const makers = [
  () => new Readable({ read: meddle, destroy: below(2) ? meddle : undefined, objectMode: !below(2) }),
  () => new Writable({ write: meddle, final: meddle, construct: below(4) ? undefined : meddle }),
  () => new Writable({ writev: meddle, highWaterMark: 1 }),
  () => pipeline(function* () { yield* [argument(), 'a', meddle()]; }, new Writable({ write: meddle, objectMode: true }), meddle),
  () => pipeline(Readable.from('ab'), async function* (all) { yield* all; }, async () => meddle(), meddle),
  () => new PassThrough({ highWaterMark: 1 }),
  () => Readable.from([1, 'a', Promise.resolve(2)]),
  () => require('fs').createReadStream(__filename, { highWaterMark: 999 }),
  () => require('zlib').createGzip(),
  () => new (require('events'))(),
  () => new MessageChannel()[pick(['port1', 'port2'])],
  () => new (require('worker_threads').Worker)(pick(['', 'throw 1', 'require("worker_threads").parentPort.on("message", () => {})']), { eval: true }),
  () => Buffer.from('some bytes'),
  () => setTimeout(meddle, 2),
  () => require('perf_hooks').monitorEventLoopDelay({ resolution: 1 }),
  () => require('timers/promises').setInterval(1),
  () => require('crypto').createHash('md5'),
  () => new AbortController(),
  () => performance,
];
const plain = [undefined, null, true, 0, 1, 3, -1, 70, 1e300, NaN, 2n, Symbol('s'), '', 'a', '%s%o%j', '\ud800\0', 'utf8', 'hex',
  'utf16le', 'sha1', 'data', 'error', 'close', 'end', 'readable', 'message', 'removeListener', __filename, __dirname, /a/];
const pool = [];

// Not these: they end the run, silence it, or change the language underneath this script.
const spared = new Set(['constructor', 'exit', 'exitCode', 'inherits', 'super_', 'prototype', 'Worker', 'Blob',
  'getBuiltinModule', 'createRequire', 'memoryUsage']);
const shared = new Set([null, Object.prototype, Function.prototype, Array.prototype, Uint8Array.prototype, Uint8Array]);

let depth = 0;
let calls = 0;
let throws = 0;
let callbacks = 0;
let budget = 0;

function meddle(...given) {
  callbacks++;
  if (budget <= 0) return;
  given.forEach(remember);
  if (depth < 3 && below(2)) step();
  const done = given.at(-1);
  if (typeof done === 'function' && done !== meddle && below(2)) done(below(4) ? null : argument());
  if (below(9) === 0) throw new Error('from a callback');
}

function argument() {
  switch (below(12)) {
    case 0: return { valueOf() { meddle(); return pick(plain); }, toString() { meddle(); return pick(plain); } };
    case 1: case 2: return meddle;
    case 3: case 4: return pick(pool);
    case 5: return [argument(), argument()];
    case 6: return new Proxy({}, { get: (_, key) => (key === 'length' ? 2 : (meddle(), below(3) ? undefined : pick(plain))) });
    case 7: return { signal: pick(pool).signal, length: 2, highWaterMark: pick(plain) };
    default: return pick(plain);
  }
}

function remember(value) {
  if (Object(value) === value && !plain.includes(value) && value !== globalThis && value !== meddle) pool[below(40) % (pool.length + 1)] = value;
}

const known = new WeakMap();
function membersOf(object) {
  if (shared.has(object)) return [];
  if (!known.has(object)) {
    const own = ArrayBuffer.isView(object) ? [] : Reflect.ownKeys(object).filter((key) => !spared.has(key));
    known.set(object, [...own, ...membersOf(Object.getPrototypeOf(object))]);
  }
  return known.get(object);
}

function step() {
  depth++;
  budget--;
  try {
    if (below(12) === 0) return remember(pick(makers)());
    const owner = below(3) ? pick(pool) : pick(modules);
    const member = typeof owner === 'function' && !below(4) ? owner : owner[pick(membersOf(owner))];
    if (typeof member !== 'function') return remember(member);
    const given = Array.from({ length: below(7) }, argument);
    calls++;
    remember(below(12) ? member.apply(below(8) ? owner : argument(), given) : new member(...given));
  } catch {
    throws++;
  } finally {
    depth--;
  }
}

let rounds = 0;
function round() {
  if (++rounds > 40) {
    writeSync(1, `\nsurvived ${calls > 1000} ${throws > 100} ${callbacks > 100}\n`);
    exit(0);
  }
  turn(round);
  for (budget = 100; budget > 20;) step();
  for (const end = Date.now() + 1; Date.now() < end;);
}

// The steps get at `process` too, so its own emit() is what keeps errors from ending the run.
Object.defineProperty(process, 'emit', { value: () => true, writable: false, configurable: false });
for (const make of makers) pool.push(make());
round();
