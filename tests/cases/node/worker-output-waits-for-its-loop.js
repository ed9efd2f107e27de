// A busy worker's second line waits for its loop, so a later message overtakes it.
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');
if (isMainThread) {
  const gate = new Int32Array(new SharedArrayBuffer(4));
  new Worker(__filename, { workerData: gate }).on('message', () => setTimeout(() => {
    console.log('message');
    Atomics.store(gate, 0, 1);
    Atomics.notify(gate, 0);
  }, 50));
} else {
  console.log('first');
  console.log('second');
  parentPort.postMessage(0);
  Atomics.wait(workerData, 0, 0);
}
