// A Timeout can be refreshed, even after it has fired, closed, and cleared by its number.
const util = require('node:util');
let firings = 0;
const again = setTimeout(function (word) {
  console.log(word, ++firings, this === again, this._destroyed);
  if (firings === 1) setImmediate(() => console.log(again._destroyed, again.refresh() === again));
}, 100, 'fired');
clearTimeout(+setTimeout(() => console.log('never'), 1));
clearInterval(`${setInterval(() => console.log('never'), 1)}`);
const closed = setTimeout(() => console.log('never'), 1).close().refresh();
console.log(closed._destroyed, closed._idleTimeout, closed.hasRef(), again.constructor.name, typeof again);
const immediate = setImmediate(() => console.log('running', immediate.hasRef()));
console.log(immediate.hasRef(), process.getActiveResourcesInfo().filter((name) => /Timeout|Imm/.test(name)));
util.promisify(setTimeout)(400,  'promised').then(console.log);
process.on('warning', (warning) => console.log(warning.name, warning.message));
clearTimeout(setTimeout(() => {}, -1));
clearTimeout(setTimeout(() => {}, 2 ** 32));
