// An error arrives as its nearest standard class, with all that it has or inherits. What cannot be
// cloned arrives as text. A worker's script throws from a tick, after the ticks that it queued.
const { Worker } = require('node:worker_threads');

const describe = (value) =>
  value instanceof Error
    ? [value.constructor.name, String(value), { ...value }, value.status, value.errors, describe(value.cause)]
    : value;

const bodies = [
  `class Late extends RangeError { name = 'Late'; data = { a: [1] }; retry = () => {} }
   throw new Late('x')`,
  `class Lost extends TypeError { get name() { return 'Lost' } get status() { return 404 } }
   throw new Lost('y', { cause: Object.assign(new URIError('z'), { code: 7 }) })`,
  `class Old extends Error {} Old.prototype.name = 'Old'; throw new Old('w')`,
  `throw new AggregateError([1, 2], 'both')`,
  `throw { a: 1, f() {} }`,
  `throw Symbol('s')`,
  `const { parentPort } = require('node:worker_threads');
   process.on('uncaughtException', () => order.add('caught'));
   const order = new Set();
   setImmediate(() => parentPort.postMessage([...order]));
   Promise.resolve().then(() => order.add('microtask'));
   process.nextTick(() => { order.add('tick'); process.nextTick(() => order.add('inner tick')) });
   throw new Error('survived')`,
];

(function next() {
  new Worker(bodies.shift(), { eval: true })
    .on('message', console.log)
    .on('error', (error) => console.log(describe(error)))
    .on('exit', (code) => {
      console.log('exit', code);
      if (bodies.length) next();
    });
})();
