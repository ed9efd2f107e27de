// Buffers in and out of text, and the memory that slices share.
const text = Buffer.from('héllo €😀');
for (const name of ['hex', 'base64', 'base64url', 'latin1', 'ascii', 'utf16le']) {
  console.log(name, JSON.stringify(text.toString(name)), Buffer.from(text.toString(name), name));
}
console.log(text.length, Buffer.byteLength('€'), `${text.subarray(0, 2)}`, JSON.stringify(Buffer.from([1, 256, -1])));
const whole = Buffer.alloc(8, 'abc');
const part = whole.slice(2, 5);
part.fill(0x2e);
console.log(whole.toString(), part, Buffer.isBuffer(part), part instanceof Uint8Array, Buffer.alloc(0), Buffer.alloc(60));
console.log(whole.write('€€€', 1), whole.indexOf('€', 2), whole.includes(0x61), whole.copy(part, 1), whole);
console.log(Buffer.concat([text, whole], 3), Buffer.compare(text, whole), text.equals(Buffer.from(text)));
console.log(whole.writeUInt16BE(258, 1), whole.readUInt16LE(1), whole.readInt8(4), whole.writeDoubleBE(1.5), whole);
console.log(Buffer.from('YW Jj\nZA==', 'base64').toString(), Buffer.from('6g', 'hex'), Buffer.from('\ud800'));
for (const bad of [() => Buffer.from(5), () => Buffer.alloc(-1), () => text.toString('morse'), () => whole.readUInt32BE(6)]) {
  try { bad(); } catch (error) { console.log(error.name, error.code); }
}
