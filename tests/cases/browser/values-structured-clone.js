// What structuredClone keeps, what it refuses, and what a transfer leaves behind.
const original = { date: new Date(5), pattern: /a/gi, map: new Map([[1, {}]]), set: new Set([2n ** 70n]),
  error: new RangeError('fault', { cause: 1 }), view: new Uint16Array([1, 2, 3]).subarray(1), holes: [1, , 3] };
original.self = original;
const copy = structuredClone(original);
console.log(copy.self === copy, +copy.date, String(copy.pattern), copy.map.size, String([...copy.set]));
console.log(copy.error instanceof RangeError, copy.error.cause, copy.view.join(), 1 in copy.holes);
for (const value of [() => {}, Symbol(), Promise.resolve(), new WeakMap(), box, window, new Proxy({}, {}), new MessageChannel().port1]) {
  try { structuredClone(value); } catch (error) { console.log(error.name, error.code, error instanceof Error); }
}
const buffer = new ArrayBuffer(8);
console.log(structuredClone(buffer, { transfer: [buffer] }).byteLength, buffer.byteLength);
