// The console writes through process.stdout.write(), which is a Writable's.
const { Writable, PassThrough } = require('node:stream');
const write = process.stdout.write;
process.stdout.write = function (text) { return write.call(this, `> ${text}`); };
console.log(process.stdout instanceof Writable, new PassThrough() instanceof Writable, `${process}`);
delete process.stdout.write;
console.log('plain');
