// A file runs once; a cycle sees the exports as they are so far; JSON is parsed.
const counter = require('./files/counter');
console.log(counter.next(), require('./files/counter.js').next(), counter.ring.soFar);
console.log(require('./files/settings'), require.main === module, this === module.exports);
console.log(require('path').relative(__dirname, require.resolve('./files/counter')));
console.log(require('fs') === require('node:fs'), require('fs').promises === require('fs/promises'));
for (const name of ['./absent', 'left-pad']) {
  try { require(name); } catch (error) { console.log(error.code, error.message.split('\n')[0]); }
}
delete require.cache[require.resolve('./files/counter')];
console.log(require('./files/counter').next());
