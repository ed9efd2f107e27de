const { parentPort, threadId } = require('node:worker_threads');
parentPort.on('message', (n) => (n < 0 ? process.exit(-n) : parentPort.postMessage([threadId, n * n])));
