// Marks where each callback of one thread begins. Nothing of the program's is wrapped or replaced.
//
// A task lasts until the next mark, less the time that libuv slept in between, so it takes in its
// ticks and promises. An unref'd immediate marks each round, and keeps the loop neither alive nor
// awake. When callbacks come so fast that hooks would cost, only the rounds are marked for a while.
'use strict';
const { AsyncResource, createHook, executionAsyncResource } = require('async_hooks');
const { subscribe } = require('diagnostics_channel');
const { performance } = require('perf_hooks');
const { setImmediate } = require('timers');
const { promiseHooks } = require('v8');
const { TASK, ROUND, TICKS, FLOOD, COARSE, SUBMIT, DONE, TASKS } = require('./marks.cjs');

const HOOKS_A_SECOND = 20000, HOOKS_AT_ONCE = 3000, TICKS_IN_A_FLOOD = 1000;
const COARSE_US = 2e6, SHORTEST_ROUND_US = 500;
const NAMES = new Map(Object.keys(TASKS).map((name, index) => [name, index]));
const POOL_TYPES = /^(FSREQ|FILEHANDLECLOSEREQ|GETADDRINFO|GETNAMEINFO|\w+REQUEST$)/;

function nameOf(resource) {
  const type = resource.constructor?.name ?? '';
  if (type === 'Timeout' && resource._repeat) return 'Interval';
  if (type.endsWith('Job') && !NAMES.has(type)) return 'Job';
  return /^(Brotli|Zstd)/.test(type) ? 'Zlib' : type;
}

// Promise hooks are slow, and show in what console.log() prints of a promise. They are left alone
// if the program has its own.
function enableWithoutPromises(hook) {
  const { createHook: original } = promiseHooks;
  if (Object.getOwnPropertySymbols(Promise.resolve()).length === 0) promiseHooks.createHook = () => () => {};
  hook.enable();
  promiseHooks.createHook = original;
}

// `own` is a resource whose callbacks are the probe's.
exports.observe = function observe({ ring, origin, own, seesPool, onRound }) {
  const read = performance.now.bind(performance), timing = performance.nodeTiming;
  const offset = Number(process.hrtime.bigint() / 1000n) - origin - read() * 1000;
  const now = () => read() * 1000 + offset;
  let idle = timing.idleTime, depth = 0, ticks = 0, rounds = 0, accepted = 0, round;
  let credit = HOOKS_AT_ONCE, creditedAt = 0, markedAt = 0;
  let resumesAt = -1; // while the hooks are off
  const created = [], onPool = new Set(), followed = new WeakSet();

  function mark(kind, argument) {
    if (created.length > 0) submitCreated();
    const before = idle;
    idle = timing.idleTime;
    markedAt = now();
    ring.write(kind, markedAt, (idle - before) * 1000, argument, accepted);
    ticks = 0;
  }
  const beginTask = (name) => mark(TASK, NAMES.get(name) ?? NAMES.get('other'));

  function submit(id, resource, at) {
    onPool.add(id);
    ring.write(SUBMIT, at, id, NAMES.get(nameOf(resource)) ?? NAMES.get('other'), parseInt(process.env.UV_THREADPOOL_SIZE, 10) || 4);
  }
  // A job of `crypto` shows only after its creation whether it is for the pool.
  function submitCreated() {
    for (const [id, resource, at] of created.splice(0)) {
      if (resource.ondone || !resource.run) submit(id, resource, at);
    }
  }
  // One zlib handle makes many trips, each by its native write().
  function followWrites(prototype) {
    const { write } = prototype;
    if (followed.has(prototype)) return;
    followed.add(prototype);
    prototype.write = function (...values) {
      if (resumesAt < 0) submit(this.getAsyncId(), this, now());
      return write.apply(this, values);
    };
  }

  function suspend(kind, length) {
    hook.disable();
    resumesAt = now() + length;
    ring.write(kind, now(), 1);
    created.length = 0;
    onPool.clear();
  }

  const hook = createHook({
    init(id, type, trigger, resource) {
      if (!seesPool || type === 'TickObject') return;
      if (type === 'ZLIB') followWrites(Object.getPrototypeOf(resource));
      else if (POOL_TYPES.test(type) && !type.startsWith('HTTP') && !(resource instanceof AsyncResource)) {
        if (created.push([id, resource, now()]) > 100) submitCreated();
      }
    },
    before(id) {
      if (resumesAt >= 0 || depth++ > 0) return;
      const resource = executionAsyncResource();
      if (resource === round || resource instanceof Promise) return;
      if (resource.constructor === Object || resource instanceof AsyncResource) {
        if (++ticks === 1) ring.write(TICKS, now());
        if (ticks === TICKS_IN_A_FLOOD) suspend(FLOOD, 0);
        return;
      }
      credit -= 1 + ticks;
      beginTask(resource === own ? 'hidden' : nameOf(resource));
      if (onPool.delete(id)) ring.write(DONE, markedAt, id);
      if (credit < 0) {
        credit = Math.min(HOOKS_AT_ONCE, credit + (markedAt - creditedAt) * HOOKS_A_SECOND / 1e6);
        creditedAt = markedAt;
        if (credit < HOOKS_AT_ONCE / 2) suspend(COARSE, COARSE_US);
      }
    },
    after() {
      if (depth > 0) depth--;
    },
  });

  function markRound() {
    round = setImmediate(markRound).unref();
    rounds++;
    if (resumesAt >= 0 && now() < Math.min(resumesAt, markedAt + SHORTEST_ROUND_US)) return;
    mark(ROUND, rounds);
    depth = 0;
    if (resumesAt >= 0 && markedAt >= resumesAt) {
      resumesAt = -1;
      credit = Math.max(credit, HOOKS_AT_ONCE / 2);
      creditedAt = markedAt;
      ring.write(COARSE, markedAt, 0);
      enableWithoutPromises(hook);
    }
    onRound?.(markedAt);
  }

  subscribe('net.server.socket', () => accepted++);
  round = setImmediate(markRound).unref();
  enableWithoutPromises(hook);
  beginTask('script');
  return { now, beginTask };
};
