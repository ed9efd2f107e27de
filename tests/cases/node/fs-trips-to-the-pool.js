// With one thread in the pool, requests take turns, and readFile needs four of them.
process.env.UV_THREADPOOL_SIZE = 1;
const fs = require('node:fs');
let stats = 0;
let pending = 2;
const report = (name) => () => { pending--; console.log(name, 'ended after stat', stats); };
fs.readFile(__filename, report('readFile'));
fs.promises.readFile(__filename).then(report('promises.readFile'));
(function again() { fs.stat(__filename, () => { stats++; if (pending) again(); }); })();
