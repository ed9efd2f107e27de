// return() is called only if the loop is left, and what comes of it counts unless the body threw.
const counter = (close, next = (left) => ({ done: left === 0 })) => {
  let left = 2;
  return { [Symbol.asyncIterator]() { return this; }, next: () => next(left--), return: close };
};
const closes = () => (console.log('return()'), {});
const fails = async () => { throw new RangeError(); };
const attempt = (name, run) => run().then(() => console.log(name, 'ended'), (error) => console.log(name, error.name));
(async () => {
  await attempt('runs out', async () => { for await (const _ of counter(closes)); });
  await attempt('next fails', async () => { for await (const _ of counter(closes, fails)); });
  await attempt('break', async () => { for await (const _ of counter(closes)) break; });
  await attempt('no return', async () => { for await (const _ of counter()) break; });
  await attempt('return fails', async () => { for await (const _ of counter(fails)) break; });
  await attempt('no object', async () => { for await (const _ of counter(() => 1)) break; });
  await attempt('both fail', async () => { for await (const _ of counter(fails)) throw new URIError(); });
  await attempt('not iterable', async () => { for await (const _ of {}); });
  await attempt('rejected value', async () => {
    for await (const _ of (function* () { try { yield fails(); } finally { console.log('finally'); } })());
  });
  await attempt('mapper fails', () => Array.fromAsync(counter(closes), fails));
  console.log(...await Array.fromAsync({ length: 2, 0: Promise.resolve(1), 1: 2 }, (item, index) => item + index));
})();
