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
  [1, (w) => `(async () => {\nfor await (const _ of [${settled(w)}]) {\n${w.block()}\n}\n${w.log()}\n})();`],
  [1, (w) => `(async () => {\nfor await (const _ of (async function* () { ${w.log()} yield ${settled(w)}; ${w.pick(['', 'return 1;'])} })()) {\n${w.block()}\n}\n${w.log()}\n})();`],
];
