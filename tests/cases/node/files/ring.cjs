const soFar = Object.keys(require('./counter.js'));
const twice = (n) => 2 * n;
module.exports = { soFar, twice };
