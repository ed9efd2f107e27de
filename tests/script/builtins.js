// Every function of the language, each called with values that are huge, sparse or slow.
const sparse = () => Object.assign([], {[2 ** 32 - 2]: 1});
const text = () => 'a'.repeat(4e6);
const needle = () => 'a'.repeat(2e5) + 'b';
const arrayLike = () => ({length: 2 ** 53 - 1});
const big = () => (1n << 1000000n) - 1n;
const nested = () => {
  let tree = [];
  for (let depth = 0; depth < 40; depth++) tree = [tree, tree];
  return tree;
};
const receivers = {
  Array: [sparse, arrayLike, nested],
  String: [text],
  RegExp: [() => /(a*)*b/g],
  BigInt: [big],
  TypedArray: [() => new Uint8Array(3e7)],
  ArrayBuffer: [() => new ArrayBuffer(3e7)],
  Function: [() => Array.prototype.indexOf],
  Iterator: [() => Array.prototype.keys.call(arrayLike())],
  Map: [() => new Map([[text(), 1]])],
  Set: [() => new Set([text()])],
  Promise: [() => Promise.resolve()],
  Number: [() => 1e308],
  Date: [() => new Date()],
  Error: [() => ({name: sparse()})],
};
const argumentLists = [
  () => [Number.isNaN, 0],
  () => [sparse(), sparse(), sparse()],
  () => [arrayLike(), arrayLike()],
  () => [needle(), text()],
  () => [2 ** 28, 1],
  () => [nested(), Number.isNaN],
  () => [big(), big()],
];

const owners = {
  globalThis: {eval, parseInt, parseFloat, encodeURI, decodeURIComponent, escape, unescape},
  TypedArray: Object.getPrototypeOf(Uint8Array),
};
for (const name of `AggregateError Array ArrayBuffer Atomics BigInt DataView Date Error Float64Array
    Function Iterator JSON Map Math Number Object Promise Proxy Reflect RegExp Set String Symbol
    WeakMap WeakRef WeakSet`.split(/\s+/)) {
  if (name in globalThis) owners[name] = globalThis[name];
}

const methodsOf = holder => Reflect.ownKeys(holder ?? {})
    .map(key => [String(key), Reflect.getOwnPropertyDescriptor(holder, key).value])
    .filter(([key, value]) => typeof value === 'function' && key !== 'constructor');

const calls = [];
for (const [name, owner] of Object.entries(owners)) {
  argumentLists.forEach((makeArguments, variant) => {
    const add = (title, call, makeReceiver) =>
        calls.push({title: `${title} #${variant}`, call, makeReceiver, makeArguments});
    if (typeof owner === 'function') add(`new ${name}`, (...list) => new owner(...list), Object);
    for (const [key, method] of methodsOf(owner)) add(`${name}.${key}`, method, () => owner);
    for (const [key, method] of methodsOf(owner.prototype)) {
      for (const make of receivers[name] ?? [sparse]) add(`${name}::${key} ${make.name}`, method, make);
    }
  });
}

function callForEver(index) {
  const {title, call, makeReceiver, makeArguments} = calls[index % calls.length];
  const [receiver, list] = [makeReceiver(), makeArguments()];
  console.log(`${title}, of ${calls.length}`);
  for (;;) try { call.apply(receiver, list); } catch {}
}
