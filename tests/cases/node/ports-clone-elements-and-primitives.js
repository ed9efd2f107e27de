const { port1, port2 } = new MessageChannel();
const sparse = [1, , 3];
sparse.extra = true;
const shrinking = [{ get first() { shrinking.length = 1; return 1; } }, 'gone'];
const values = [undefined, null, false, -0, NaN, 2 ** 40, 7n, '', sparse, shrinking,
  { 0: 'a', 1: 'b', 5: 'c', name: 'd' }, { 1: 'second', '00': 'text' }];
let left = values.length;
port1.on('message', (value) => {
  console.log(value);
  if (--left === 0) port1.close();
});
for (const value of values) port2.postMessage(value);
