// Leaving `for await` waits until the iterator has closed, which takes each kind its own time.
const { EventEmitter, on } = require('node:events');
const { Readable } = require('node:stream');
const timers = require('node:timers/promises');

async function leave(name, iterable) {
  let ticks = 0;
  for await (const _ of iterable) {
    (async () => {
      for (; ticks < 9; ticks++) await null;
    })();
    break;
  }
  console.log(name, ticks);
}

(async () => {
  await leave('a stream', Readable.from([1, 2]));
  const emitter = new EventEmitter();
  setImmediate(() => emitter.emit('row'));
  await leave('events', on(emitter, 'row'));
  await leave('an interval', timers.setInterval(1));
})();
