const { MessageChannel, receiveMessageOnPort, Worker } = require('worker_threads');
const attempt = (action) => { try { return action(); } catch (error) { return `${error.name} ${error.code}`; } };
const settle = () => new Promise((resolve) => setTimeout(resolve, 5));
const scenes = {
  'a listener is added once'(a, b) { const f = (m) => console.log(m); a.on('message', f).on('message', f).once('message', f); console.log(a.listenerCount('message')); b.postMessage(1); b.postMessage(2); },
  'off() removes what addEventListener() added'(a, b) { const f = () => console.log('heard'); a.addEventListener('message', f); a.off('message', f); b.postMessage(1); },
  'removeEventListener() removes what on() added'(a, b) { const f = () => console.log('heard'); a.on('message', f); a.removeEventListener('message', f); b.postMessage(1); },
  'removeAllListeners() removes both kinds'(a, b) { a.addEventListener('message', () => console.log('heard')); a.on('message', console.log); a.removeAllListeners('message'); console.log(a.listenerCount('message')); b.postMessage(1); },
  'closed before delivery'(a, b) { a.on('message', console.log); b.postMessage(1); a.close(); },
  'received by hand after close()'(a, b) { b.postMessage(1); a.close(); console.log(receiveMessageOnPort(a)); },
  'the other end closes'(a, b) { a.on('message', console.log).on('close', () => console.log('closed')); b.postMessage(1); b.close(); b.postMessage(2); },
  'the other end closes, and nothing listens'(a, b) { a.on('close', () => console.log('closed')); b.postMessage(1); b.close(); },
  'what close gives its listener'(a) { a.on('close', (e) => console.log(e?.type)); a.close((e) => console.log('callback', e?.type)); },
  'once() leaves the rest'(a, b) { a.once('message', console.log); b.postMessage(1); b.postMessage(2); setImmediate(() => setImmediate(() => console.log(receiveMessageOnPort(a)))); },
  'started without a listener'(a, b) { a.start(); b.postMessage(1); setImmediate(() => setImmediate(() => a.on('message', console.log))); },
  'no message'(a) { console.log(attempt(() => a.postMessage())); },
  'bad transfer lists'(a) { for (const list of [1, 'x', [1], [{}], { transfer: 1 }, null, {}]) console.log(attempt(() => a.postMessage(1, list))); },
  'itself in the list'(a) { console.log(attempt(() => a.postMessage(1, [a]))); },
  'twice in the list'(a) { const bytes = new ArrayBuffer(1); console.log(attempt(() => a.postMessage(1, [bytes, bytes]))); },
  'a port that is not in the list'(a) { console.log(attempt(() => a.postMessage(new MessageChannel().port1))); },
  'a closed port in the list'(a) { const { port1 } = new MessageChannel(); port1.close(); console.log(attempt(() => a.postMessage(port1, [port1]))); },
  'hasRef()'(a) { const seen = [a.hasRef()]; a.onmessage = () => {}; seen.push(a.hasRef()); a.unref(); seen.push(a.hasRef()); a.ref(); a.onmessage = null; seen.push(a.hasRef()); console.log(seen); },
  'without new'() { console.log([() => MessageChannel(), () => new MessagePort(), () => Worker('./a')].map((call) => attempt(call).split(' ')[0])); },
  'bad workers'() { for (const given of [[1], ['a.js'], ['.a.js'], [new URL('http://h/a.js')], ['file:///a.js'], [1, { eval: true }], ['', { eval: true, env: 1 }], ['', { eval: true, argv: 1 }], ['', { eval: true, workerData() {} }]]) console.log(attempt(() => void new Worker(...given).on('error', () => {}))); },
};
(async () => {
  for (const [title, scene] of Object.entries(scenes)) {
    const { port1, port2 } = new MessageChannel();
    console.log('--', title);
    scene(port1, port2);
    await settle();
    port1.removeAllListeners('close').close();
    await settle();
  }
})();
