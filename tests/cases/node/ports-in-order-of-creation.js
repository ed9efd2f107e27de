// Ports are visited in the order they were made, and each is emptied before the next.
const { receiveMessageOnPort } = require('node:worker_threads');
const [first, second] = [new MessageChannel(), new MessageChannel()];
second.port1.on('message', (text) => { console.log(text); first.port2.postMessage('back to the first'); }).unref();
first.port1.onmessage = ({ data }) => {
  console.log(data);
  queueMicrotask(() => console.log('microtask'));
  if (data === 'to the first') first.port2.postMessage('fed by itself');
  if (data === 'back to the first') first.port1.close();
};
first.port2.on('close', () => console.log('the other end closes'));
second.port2.postMessage('to the second');
first.port2.postMessage('taken by hand');
first.port2.postMessage('to the first');
setImmediate(() => console.log('immediate'));
console.log(receiveMessageOnPort(first.port1), first.port1.hasRef(), second.port1.hasRef());
