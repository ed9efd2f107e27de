// What a busy worker still holds back is lost with it.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
if (isMainThread) {
  const worker = new Worker(__filename);
  worker.on('message', () => setTimeout(() => worker.terminate().then(console.log), 50));
} else {
  console.log('first');
  console.log('second');
  parentPort.postMessage(0);
  for (;;);
}
