// A promisified fs.read() gives both of its results, and statSync() need not throw.
const fs = require('node:fs');
const read = require('node:util').promisify(fs.read);
console.log(fs.statSync(`${__dirname}/absent`, { throwIfNoEntry: false }));
read(fs.openSync(__filename), Buffer.alloc(2), 0, 2, 0).then(console.log);
