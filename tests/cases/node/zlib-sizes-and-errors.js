// Data of many chunks, and data that is not gzip.
const zlib = require('node:zlib');
const { promisify } = require('node:util');
const text = Array.from({ length: 60000 }, (_, i) => (i * 7919) % 10007).join();
console.log(zlib.inflateSync(zlib.deflateSync(text, { level: 1 })).toString() === text, zlib.gunzipSync(zlib.gzipSync('')));
console.log(zlib.gunzipSync(zlib.gzipSync(Buffer.alloc(32768))).length);
console.log(`${zlib.gunzipSync(Buffer.concat([zlib.gzipSync('two '), zlib.gzipSync('members')]))}`);
for (const bad of [Buffer.from('plain'), zlib.gzipSync(text).subarray(0, 99)]) {
  try { zlib.gunzipSync(bad); } catch (error) { console.log(error.code, error.errno, error.message); }
}
(async () => {
  console.log(`${await promisify(zlib.gunzip)(await promisify(zlib.gzip)(text))}` === text);
  zlib.gunzip('plain', (error, result) => console.log(error.message, result));
})();
