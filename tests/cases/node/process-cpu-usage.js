// Waiting takes no processor time, and the pool's work does.
const { pbkdf2 } = require('crypto');
const since = (before) => { const { user, system } = process.cpuUsage(before); return (user + system) / 1000; };
let before = process.cpuUsage();
Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
console.log('Atomics.wait is free:', since(before) < 100);
before = process.cpuUsage();
setTimeout(() => {
  console.log('a timer is free:', since(before) < 100);
  before = process.cpuUsage();
  pbkdf2('a', 'b', 300000, 32, 'sha256', () => console.log('the pool counts:', since(before) > 15));
}, 300);
