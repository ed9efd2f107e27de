// Atomics.wait() blocks the loop as any long task does, until a time has passed or a worker notifies.
const { Worker } = require('node:worker_threads');
const shared = new Int32Array(new SharedArrayBuffer(8));
const start = Date.now();
setTimeout(() => console.log('timer'), 1);
console.log(Atomics.wait(shared, 1, 5), Atomics.wait(shared, 1, 0, 30), Date.now() - start >= 29);
new Worker('while (!Atomics.notify(require("node:worker_threads").workerData, 1));', { eval: true, workerData: shared });
console.log(Atomics.wait(shared, 1, 0), Atomics.notify(shared, 1));
