// One file as both threads, with shared memory and a transferred port.
const { Worker, MessageChannel, isMainThread, workerData } = require('node:worker_threads');
if (isMainThread) {
  const shared = new Int32Array(new SharedArrayBuffer(4));
  const { port1, port2 } = new MessageChannel();
  new Worker(__filename, { workerData: { shared, port: port2 }, transferList: [port2] });
  port1.once('message', (reply) => console.log(reply, Atomics.load(shared, 0)));
} else {
  Atomics.add(workerData.shared, 0, 5);
  require('node:crypto').pbkdf2('a', 'b', 10, 4, 'sha1', (_, key) => workerData.port.postMessage({ key }));
}
