// Operators and functions of the host, each with values that make one round of a loop slow. A row
// makes its values, and returns the round.
const text = (length = 2e7) => 'ab'.repeat(length / 2);
const list = (length = 1e6) => new Array(length).fill(1);
const objects = (length = 1e6) => Array.from({length}, (_, id) => ({id}));
const wide = () => ({...list(2e5)});
const sparse = () => Object.assign([], {[2 ** 32 - 2]: 1});
const big = () => (1n << 500000n) - 1n;
const tree = (depth = 40) => list(depth).reduce(branch => [branch, branch], []);
const chain = (length = 2e6) => list(length).reduce(next => ({next}), null);
const bytes = (length = 1e8) => new Uint8Array(length);

const operators = [
  (a = big()) => () => a * a,
  (a = big(), b = a >> 250000n) => () => a / b,
  (a = big()) => () => `${a}`,
  (a = '9'.repeat(3e5)) => () => BigInt(a),
  (a = '9'.repeat(2e7)) => () => +a,
  () => () => 3n ** 600000n,
  (a = text(), b = text()) => () => (a + 'x') === (b + 'x'),
  (a = text(), b = text()) => () => a < b,
  (a = text(), keys = {}) => () => keys[a + 'x'],
  (a = text()) => () => `${a}${a}`.length + (a + a)[7],
  (a = 'a'.repeat(40)) => () => /(a+)+b/.test(a),
  (a = text(2e6)) => () => /^(.*)(.*)(.*)x/.test(a),
  (a = text()) => () => a.replace(/b/g, '$&$&'),
  (a = text(2e6)) => () => a.replace(/b/g, '$`'),
  (a = '(a|b)'.repeat(200) + '[\\p{L}]'.repeat(5000)) => () => new RegExp(a, 'iu'),
  (a = list(5e6)) => () => [...a],
  (a = text(5e6)) => () => [...a],
  (a = sparse()) => () => [...a],
  (a = list(6e4)) => () => Math.max(...a),
  (a = wide()) => () => ({...a}),
  (a = wide()) => () => { const {0: first, ...rest} = a; },
  (a = list(5e6)) => () => { const [first, ...rest] = a; },
  (a = wide()) => () => { for (const key in a) break; },
  (a = list(2e5).reduce(parent => Object.create(parent), {})) => () => a.absent,
  (a = tree()) => () => a + '',
  (a = sparse()) => () => a == 1,
  (kept = objects(3e6)) => () => { const a = {list: list(100)}; a.self = a; },
  () => () => chain(),
  (a = objects()) => () => a.sort(() => Math.random() - 0.5),
  () => () => { const again = () => { try { again(); } finally { again(); } }; again(); },
  (a = '1+'.repeat(2e6) + 1) => () => eval(a),
  (a = list(2e5).map((_, i) => `let v${i};`).join('')) => () => Function(a),
];

const common = [
  (a = objects(3e5)) => () => structuredClone(a),
  (a = bytes()) => () => structuredClone(a),
  (a = sparse()) => () => structuredClone(a),
  (a = objects(3e5), {port1} = new MessageChannel()) => () => port1.postMessage(a),
  (a = text()) => () => console.log(a),
  (a = objects(1e5)) => () => console.table(a),
  (a = tree()) => () => console.dir(a, {depth: null}),
  (a = tree()) => () => console.log('%j %s', a, a),
  (a = wide()) => () => console.log(a),
  (a = text()) => () => atob(btoa(a)),
  (a = 'é'.repeat(2e7)) => () => new TextEncoder().encode(a),
  (a = bytes().fill(200)) => () => new TextDecoder().decode(a),
  (a = 'http://h/' + 'é/../'.repeat(2e6)) => () => new URL(a),
  (a = `http://${list(5e4).map((_, i) => String.fromCodePoint(0x4e00 + i % 2e4)).join('')}/`) => () => new URL(a),
  (a = 'b=1&a=2&'.repeat(3e5)) => () => new URLSearchParams(a).sort(),
  (a = list(100).fill(text(1e6))) => () => new Blob(a),
  (a = list(2e5).map((_, i) => `${i * 7919 % 1e5}é`)) => () => a.toSorted((x, y) => x.localeCompare(y)),
  (target = new EventTarget()) => () => target.addEventListener('a', () => {}),
  () => () => performance.getEntriesByName(performance.mark('a').name),
  () => () => queueMicrotask(Date),
];

const rows = (count = 2e4) => '<p class="a">Some <b>words</b></p>'.repeat(count);
const filled = () => Object.assign(document.getElementById('box'), {innerHTML: rows()});
const page = [
  (a = rows(1e5)) => () => { document.createElement('div').innerHTML = a; },
  (a = '<div>'.repeat(1e5)) => () => { document.createElement('div').innerHTML = a; },
  (a = '<a><b><p>'.repeat(2e4)) => () => { document.createElement('div').innerHTML = a; },
  (a = `<p ${list(1e5).map((_, i) => `a${i}`).join(' ')}>`) => () => { document.createElement('div').innerHTML = a; },
  (box = filled()) => () => box.cloneNode(true),
  (box = filled()) => () => box.innerHTML,
  (box = filled()) => () => box.querySelectorAll('p ~ p ~ p ~ i, p:nth-last-child(2n) b'),
  (box = filled()) => () => { box.style.width = `${100 + Math.random() * 500}px`; box.offsetHeight; },
  (box = filled()) => () => { box.style.fontSize = `${9 + Math.random() * 9}px`; box.offsetHeight; },
  (box = filled(), style = document.head.appendChild(document.createElement('style'))) => () => {
    style.textContent = list(2e3).map(() => `* > [a="${Math.random()}"] {color: red}`).join('');
    box.offsetHeight;
  },
  (a = 'word '.repeat(1e6), box = document.getElementById('box')) => () => { box.textContent = a; box.offsetHeight; },
  (a = list(1e5).map((_, i) => `c${i}`).join(' ')) => () => { document.body.className = a; document.body.classList.add('b'); },
];

const node = [
  () => () => require('crypto').pbkdf2Sync('a', 'b', 2e9, 64, 'sha512'),
  (a = bytes()) => () => require('crypto').createHash('sha512').update(a).digest(),
  () => () => require('crypto').randomBytes(2e8),
  (a = require('crypto').randomBytes(5e7)) => () => require('zlib').gzipSync(a, {level: 9}),
  (a = Buffer.alloc(1e8, 'a'), b = Buffer.alloc(1e5, 'a').fill('b', 5e4, 5e4 + 1)) => () => a.lastIndexOf(b) + a.indexOf(b),
  (a = Buffer.alloc(1e8, 200)) => () => a.toString('hex').length + a.toString().length,
  (a = list(100).fill(Buffer.alloc(2e6))) => () => Buffer.concat(a),
  (a = tree(), b = tree()) => () => require('assert').deepStrictEqual(a, b),
  (a = new Set(objects(3e4)), b = new Set(objects(3e4).reverse())) => () => require('util').isDeepStrictEqual(a, b),
  (a = list(5e4).map(Math.random), b = a.map(Math.random)) => () => require('assert').deepStrictEqual(a, b),
  (a = tree()) => () => require('util').inspect(a, {depth: null}),
  (a = 'a/../'.repeat(4e6)) => () => require('path').resolve(a),
  (emitter = new (require('events'))().setMaxListeners(0)) => () => emitter.on('a', Date).emit('a'),
  (a = new Int32Array(new SharedArrayBuffer(4))) => () => Atomics.wait(a, 0, 0),
  () => () => process.nextTick(Date),
];

const rounds = [...operators, ...common, ...(typeof document === 'object' ? page : []),
  ...(typeof require === 'function' ? node : [])];

function callForEver(index) {
  const make = rounds[index % rounds.length];
  const round = make();
  console.log(`${String(make).replace(/\s+/g, ' ')}, of ${rounds.length}`);
  for (;;) try { round(); } catch {}
}
