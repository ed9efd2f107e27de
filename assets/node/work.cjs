// The work that looplab's keys inject into a program's main thread.
'use strict';
const { Worker } = require('worker_threads');
const { WORK_START, WORK_PROGRESS, WORK_END, STOPPED_UP_TO } = require('./marks.cjs');

// Also runs in the worker. False if it was stopped.
function busy(ms, goesOn, report) {
  let sum = 0, now = performance.now(), reported = now;
  const end = now + ms;
  while (now < end && goesOn()) {
    // Arithmetic between the readings, so that a profile finds this function and not the clock.
    for (let i = 0; i < 2000; i++) sum = (sum * 31 + i) | 0;
    now = performance.now();
    if (now - reported > 20 || now >= end) {
      report(Math.min(now, end) - reported);
      reported = now;
    }
  }
  return now >= end;
}

function workInWorker(id, amount, memory, report) {
  const source = `const { parentPort, workerData } = require('worker_threads');
    const control = new Int32Array(workerData, 8);
    (${busy})(${amount}, () => Atomics.load(control, ${STOPPED_UP_TO}) < ${id}, (ms) => parentPort.postMessage(ms));`;
  return new Promise((done) => new Worker(source, { eval: true, workerData: memory }).on('message', report).on('error', done).on('exit', done));
}

// `amount` and `slice` are null for work without end.
exports.inject = async function inject({ id, way, amount, slice }, { control, rings: [ring], memory }, { now, beginTask }) {
  const goesOn = () => Atomics.load(control, STOPPED_UP_TO) < id;
  const report = (ms) => ring.write(WORK_PROGRESS, now(), id, ms * 1000);
  beginTask('work');
  ring.write(WORK_START, now(), id);
  if (way === 'worker') {
    await workInWorker(id, amount, memory, report);
  } else if (way === 'starve') {
    while (busy(0.01, goesOn, () => {})) await null;
  } else {
    const piece = slice ?? Infinity;
    for (let left = amount ?? Infinity; left > 0 && busy(Math.min(piece, left), goesOn, report); left -= piece) {
      if (left > piece) await null;
    }
  }
  ring.write(WORK_END, now(), id, goesOn() ? 0 : 1);
};
