// How many microtasks it takes to get out of a `for await`, for each kind of iterable.
let ticks = 0;
(function tick() { if (++ticks < 40) queueMicrotask(tick); })();
const leave = async (name, iterable) => {
  for await (const _ of iterable) break;
  console.log(name, ticks);
};
leave('array', [1]);
leave('generator', (function* () { yield 1; })());
leave('async generator', (async function* () { yield 1; })());
leave('nested', (async function* () { for await (const item of (async function* () { yield 1; })()) yield item; })());
leave('no return', { [Symbol.asyncIterator]: () => ({ next: () => ({}) }) });
