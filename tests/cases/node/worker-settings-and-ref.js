// A worker has a copy of the environment. A listener for its messages outweighs unref().
const { Worker, isMainThread, parentPort } = require('node:worker_threads');
if (isMainThread) {
  process.env.COLOUR = 'red';
  const worker = new Worker(__filename, { argv: [7] });
  worker.unref();
  worker.once('message', (first) => {
    console.log(first);
    new Worker(__filename, { env: { COLOUR: 3 } }).on('message', console.log);
  });
} else {
  parentPort.postMessage([process.env.COLOUR, process.argv.slice(2)]);
}
