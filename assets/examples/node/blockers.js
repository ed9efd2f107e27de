// Everyday calls that block the loop.
const { pbkdf2Sync } = require('node:crypto');
const { gzipSync } = require('node:zlib');
const json = `[${'{"id":1},'.repeat(1e5)}0]`;
const text = 'a'.repeat(21) + '!';

Object.entries({
  parse: () => JSON.parse(json),
  gzip: () => gzipSync(json),
  hash: () => pbkdf2Sync('a', 'b', 4e5, 32, 'sha256'),
  regexp: () => /^(a+)+$/.test(text),
}).forEach(([name, block], i) => setTimeout(() => {
  console.time(name);
  block();
  console.timeEnd(name);
}, 150 * (i + 1)));
