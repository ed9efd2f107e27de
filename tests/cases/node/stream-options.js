// writev(), a Duplex with one side, the default encoding, and two ways to give up on finished().
const { Duplex, Readable, Writable, finished } = require('node:stream');

const batched = new Writable({
  defaultEncoding: 'hex',
  writev(writes, done) {
    console.log(writes.map(({ chunk }) => `${chunk}`));
    setImmediate(done);
  },
});
for (const text of ['61', '62', '63']) batched.write(text, () => console.log('written', text));

const oneWay = new Duplex({ readable: false, write: (chunk, _, done) => done() });
console.log(oneWay.readable, oneWay.writable);
oneWay.on('close', () => console.log('closed')).end();

const stopWatching = finished(Readable.from([1]).resume(), () => console.log('never'));
stopWatching();
const controller = new AbortController();
finished(new Readable({ read() {} }), { signal: controller.signal }, (error) => console.log(error.name));
controller.abort();
