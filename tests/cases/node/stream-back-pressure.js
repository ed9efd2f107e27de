// A slow writer pauses the reader until it drains.
const { Readable, Writable } = require('node:stream');
class Counter extends Readable {
  next = 1;
  _read() { console.log('read'); this.push(this.next <= 4 ? `${this.next++}` : null); }
}
const slow = new Writable({
  highWaterMark: 2,
  write(chunk, encoding, done) { console.log('write', chunk, encoding, this.writableLength); setImmediate(done); },
});
const source = new Counter({ highWaterMark: 1 });
for (const event of ['pause', 'resume', 'end', 'close']) source.on(event, () => console.log('source', event));
for (const event of ['pipe', 'drain', 'finish', 'unpipe', 'close']) slow.on(event, () => console.log('slow', event));
source.pipe(slow).on('close', () => Readable.from([1, 2]).toArray().then(console.log));
