// Everyday calls that block the loop, however async their caller is.
const { pbkdf2Sync } = require('node:crypto');
const { readFileSync } = require('node:fs');
const { gzipSync } = require('node:zlib');

const rows = Array.from({ length: 30000 }, (_, id) => ({ id, name: `row ${id}` }));
const json = JSON.stringify(rows);
const blockers = {
  readFileSync() { for (let i = 0; i < 500; i++) readFileSync(__filename); },
  'JSON.parse'() { JSON.parse(json); },
  pbkdf2Sync() { pbkdf2Sync('secret', 'salt', 400000, 32, 'sha256'); },
  gzipSync() { gzipSync(json); },
  backtracking() { /^(a+)+$/.test('a'.repeat(21) + '!'); },
};

Object.entries(blockers).forEach(([name, block], index) => {
  setTimeout(function blocker() {
    const start = performance.now();
    block();
    console.log(name, (performance.now() - start).toFixed(1), 'ms');
  }, 150 * (index + 1));
});
