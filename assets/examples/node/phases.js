// From an I/O callback: ticks, promises, the immediate, and only then the timer.
const fs = require('node:fs');

fs.readFile(__filename, function read() {
  setTimeout(() => console.log('timer'));
  setImmediate(() => console.log('immediate'));
  queueMicrotask(() => console.log('microtask'));
  process.nextTick(() => console.log('tick'));
});
