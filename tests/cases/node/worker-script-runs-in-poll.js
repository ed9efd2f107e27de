// A worker's script runs in its poll phase, so there an immediate beats even an overdue timer.
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
if (isMainThread) {
  new Worker(__filename).on('message', console.log);
} else {
  setTimeout(() => parentPort.postMessage('timer'));
  setImmediate(() => parentPort.postMessage('immediate'));
  const end = Date.now() + 10;
  while (Date.now() < end);
}
