// Round after round of Node's phases, for the loop view.
const fs = require('node:fs');

let rounds = 0;
const timer = setInterval(function look() {
  fs.stat(__filename, function done() {
    process.nextTick(function tick() {});
    setImmediate(function immediate() {});
  });
  if (++rounds === 100) clearInterval(timer);
}, 5);
