// Promises, async functions and microtasks: what every host has.

const settled = (w) => w.pick([
  () => 'null',
  () => 'Promise.resolve()',
  () => 'Promise.resolve().then(() => {})',
  () => 'new Promise((resolve) => resolve(Promise.resolve()))',
  () => '(async () => Promise.resolve())()',
  () => `{ then(resolve) { ${w.log()} resolve(); } }`,
  () => `${gate(w)}.promise`,
])();

const gate = (w) => w.some('gate', 'Promise.withResolvers()');

const closer = (w, mayFail) => w.pick(['', `return() { ${w.log()} return {}; }`, `async return() { ${w.log()} return {}; }`,
  ...mayFail ? [`return() { ${w.log()} throw 0; }`, `async return() { ${w.log()} throw 0; }`] : []]);
const iterable = (w, closingMayFail = true) => w.pick([
  () => `[${settled(w)}]`,
  () => `(function* () { try { yield ${settled(w)}; } finally { ${w.log()} } })()`,
  () => `(async function* () { ${w.log()} yield ${settled(w)}; ${w.pick(['', 'return 1;', 'throw 0;'])} })()`,
  () => `(async function* () { try { yield 1; } finally { await ${settled(w)}; ${w.log()} } })()`,
  () => `{ left: 2, [Symbol.asyncIterator]() { return this; }, next() { return { done: !this.left-- }; }, ${closer(w, closingMayFail)} }`,
])();
const exit = (w) => w.pick([';', 'break;', 'return;', 'return 1;', 'throw 0;']);
const awaitLoop = (w, more = '') => `for await (const _ of ${iterable(w)}) {\n${w.block()}\n${more}${exit(w)}\n}`;
const ends = (w) => `() => { ${w.log()} }, () => { ${w.log()} }`;

export default [
  [6, (w) => `queueMicrotask(${w.callback()});`],
  [6, (w) => `Promise.resolve(${settled(w)}).then(${w.callback()});`],
  [3, (w) => `Promise.resolve().then(() => { ${w.log()} return ${settled(w)}; }).then(${w.callback()});`],
  [2, (w) => `Promise.reject(0).then(() => {}).catch(${w.callback()});`],
  [2, (w) => `Promise.resolve().finally(${w.callback()}).then(${w.callback()});`],
  [6, (w) => `(async () => {\n${w.block()}\nawait ${settled(w)};\n${w.block()}\n})();`],
  [2, (w) => `(async () => { await ${settled(w)}; throw 0; })().catch(${w.callback()});`],
  [3, (w) => `Promise.${w.pick(['all', 'race', 'any', 'allSettled'])}([${settled(w)}, ${settled(w)}]).then(${w.callback()});`],
  [3, (w) => `${gate(w)}.resolve();`],
  [3, (w) => `(async () => {\n${awaitLoop(w)}\n${w.log()}\n})().then(${ends(w)});`],
  [1, (w) => `(async () => {\nfor await (const _ of (async function* () {\n${awaitLoop(w, 'yield;')}\n})()) ${exit(w)}\n})().then(${ends(w)});`],
  [1, (w) => `(async () => {\nfor await (const _ of (async function* () { yield* ${iterable(w)}; })());\n})().then(${ends(w)});`],
  // In V8, this calls a return() that fails again and again.
  [1, (w) => `Array.fromAsync(${iterable(w, false)}, ${w.pick(['undefined', `() => (${settled(w)})`, '() => { throw 0; }'])}).then(${ends(w)});`],
];
