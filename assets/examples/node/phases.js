// The order after an I/O callback.
const fs = require('node:fs');

fs.readFile(__filename, function read() {
  setTimeout(() => console.log('timer'));
  setImmediate(() => console.log('immediate'));
  queueMicrotask(() => console.log('microtask'));
  process.nextTick(() => console.log('tick'));
});
