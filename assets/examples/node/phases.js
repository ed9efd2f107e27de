// The order after an I/O callback.
const fs = require('node:fs');

function timer() { console.log('timer'); }
function immediate() { console.log('immediate'); }
function microtask() { console.log('microtask'); }
function tick() { console.log('tick'); }

fs.stat(__filename, function done() {
  setTimeout(timer);
  setImmediate(immediate);
  queueMicrotask(microtask);
  process.nextTick(tick);
});
