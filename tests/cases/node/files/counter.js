let count = 0;
console.log('counter runs', require.main === module, module.loaded);
exports.next = () => ++count;
exports.ring = require('./ring.cjs');
