// Node's vocabulary, and real Node as the peer: the one that runs this file.
//
// A program leaves nothing to chance that it can help. It works past a short timer, or a single trip
// to the pool, as soon as it has asked for one, so that it is due whenever the loop next looks. What
// takes an unknown number of turns starts a new act, once all before it is over.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { Writer } from '../generator.mjs';
import language from './language.mjs';

const IMPORTS = {
  events: '{ EventEmitter, once, on }',
  stream: '{ Readable, Writable, Transform, PassThrough, pipeline, finished }',
  'timers/promises': 'timers',
  worker_threads: '{ Worker }',
  util: 'util',
  crypto: 'crypto',
  zlib: 'zlib',
  fs: 'fs',
};

const HELPERS = `const log = console.log;
const work = (ms) => { const end = performance.now() + ms; while (performance.now() < end); };
const due = (value) => (work(3), value);
const acts = [];
process.on('beforeExit', () => acts.shift()?.());
process.on('unhandledRejection', (reason) => log('unhandled', reason?.code ?? reason));
process.on('rejectionHandled', () => log('handled late'));
process.on('uncaughtException', (error) => log('uncaught', error?.code ?? error));
process.on('exit', (code) => log('exit', code));
`;

const emitter = (w) => w.some('emitter', 'new EventEmitter().setMaxListeners(0)');
const controller = (w) => w.some('controller', 'new AbortController()');
const channel = (w) => w.some('channel', 'new MessageChannel()');
const options = (w) => (w.chance(30) ? `{ signal: ${controller(w)}.signal }` : '{}');
const soon = (w) => w.pick(['', '', 'process.nextTick', 'queueMicrotask', 'setImmediate']);
const later = (w, code) => { const how = soon(w); return how ? `${how}(() => { ${code} });` : code; };
const asyncBlock = (w, awaited) => `(async () => {\nawait ${awaited};\n${w.block()}\n})().catch((e) => { ${w.log('e.name')} });`;

// A listener that logs each time, and runs its block only the first.
function listener(w, ...logged) {
  const seen = w.declare('seen', 'false');
  return `(value) => {\n${w.log(...logged)}\nif (${seen}) return;\n${seen} = true;\n${w.block()}\n}`;
}

function watched(w, stream, events) {
  const chosen = events.filter(() => w.chance(50));
  return `${stream}.on('error', (e) => { ${w.log('e.code')} })${chosen.map((event) => `.on('${event}', ${listener(w)})`).join('')}`;
}

function readable(w) {
  const sizes = `highWaterMark: ${w.pick([1, 2, 16])}, objectMode: ${w.chance(50)}`;
  const left = () => w.declare('left', w.below(4));
  return watched(w, w.pick([
    () => `Readable.from(['a', ${w.pick(["'b'", "Promise.resolve('b')"])}, 'c'])`,
    () => "Readable.from('whole')",
    () => `Readable.from((async function* () { try { yield 'a'; ${w.log()} yield 'b'; } finally { ${w.log()} } })())`,
    () => `new Readable({ ${sizes}, read() { ${w.log()} ${later(w, `this.push(${left()}-- > 0 ? 'ab' : null);`)} } })`,
    () => `new Readable({ construct(done) { ${later(w, 'done();')} }, read() { this.push('a'); ${later(w, w.pick(['this.push(null);', 'this.destroy();', "this.destroy({ code: 'BAD' });"]))} this._read = () => {}; } })`,
  ])(), ['end', 'close', 'pause', 'resume']);
}

function writable(w) {
  const done = () => later(w, w.chance(8) ? "done({ code: 'BAD' });" : 'done();');
  const final = w.chance(30) ? `, final(done) { ${w.log()} ${done()} }` : '';
  const sizes = `highWaterMark: ${w.pick([1, 2, 16])}, objectMode: ${w.chance(50)}`;
  const writev = w.chance(25) ? `, writev(all, done) { ${w.log('all.length')} ${done()} }` : '';
  return watched(w, `new Writable({ ${sizes}, write(chunk, _, done) { ${w.log('String(chunk)')} ${done()} }${writev}${final} })`, ['drain', 'finish', 'close']);
}

function transform(w) {
  const flush = w.chance(40) ? `, flush(done) { ${w.log()} ${later(w, "done(null, 'z');")} }` : '';
  return watched(w, w.chance(30) ? 'new PassThrough()'
    : `new Transform({ highWaterMark: ${w.pick([1, 16])}, transform(chunk, _, done) { ${w.log()} ${later(w, 'done(null, chunk);')} }${flush} })`, ['finish', 'end', 'close']);
}

// A pipeline with iterables and functions among its stages.
function stages(w) {
  const fail = () => (w.chance(10) ? "throw { code: 'BAD' };" : '');
  const source = w.pick([
    () => readable(w),
    () => "['a', Promise.resolve('b')]",
    () => `${w.pick(['', 'async '])}function* () { try { yield 'a'; ${w.log()} ${fail()} yield 'b'; } finally { ${w.log()} } }`,
  ]);
  const middle = w.pick([
    () => '',
    () => `${transform(w)}, `,
    () => `async function* (all) { for await (const chunk of all) { ${w.log()} yield chunk; } ${fail()} }, `,
  ]);
  const sink = w.pick([
    () => writable(w),
    () => `async (all) => { for await (const chunk of all) ${w.log('String(chunk)')} ${fail()} return 'z'; }`,
  ]);
  return `${source()}, ${middle()}${sink()}`;
}

function interval(w) {
  const [timer, left] = [w.declare('timer'), w.declare('left', 1 + w.below(3))];
  return `${timer} = due(setInterval(function () {\nif (--${left} <= 0) clearInterval(this);\n${w.block()}\nwork(3);\n}, 1));`;
}

const loop = [
  [12, (w) => `process.nextTick(${w.callback()});`],
  [10, (w) => `${w.declare('immediate')} = setImmediate(${w.callback()});`],
  [8, (w) => `${w.declare('timer')} = due(setTimeout(${w.callback()}, ${w.pick([0, 1])}));`],
  [2, interval],
  [2, (w) => `clearImmediate(${w.some('immediate')});`],
  [2, (w) => `clearTimeout(${w.some('timer')});`],
  [2, (w) => `${w.some(w.pick(['timer', 'immediate']))}?.${w.pick(['ref', 'unref', 'unref'])}();`],
  [1, (w) => { const seen = w.declare('seen', 'false'); return `if (!${seen}) due(${w.some('timer')}?.refresh());\n${seen} = true;`; }],
  [3, (w) => asyncBlock(w, `due(timers.setTimeout(1, 0, ${options(w)}))`)],
  [3, (w) => asyncBlock(w, `timers.setImmediate(0, ${options(w)})`)],
  [1, (w) => `${controller(w)}.abort();`],
  [1, (w) => `${w.declare('rejected')} = Promise.reject(${w.below(100)});`],
  [1, (w) => `${w.some('rejected')}?.catch(${w.callback()});`],
  [2, (w) => `${w.pick(['process.nextTick', 'queueMicrotask', 'setImmediate'])}(() => {\n${w.block()}\nthrow ${w.below(100)};\n});`],
  [1, (w) => `due(setTimeout(() => {\n${w.block()}\nthrow ${w.below(100)};\n}));`],
  [1, (w) => `process.stdout.write('written\\n', ${w.callback()});`],
  [1, (w) => `util.callbackify(async () => {})(${w.callback()});`],
  [1, (w) => asyncBlock(w, `util.promisify((done) => { ${later(w, 'done();')} })()`)],
  [2, (w) => `due(fs.access('nowhere', ${w.callback()}));`],
  [1, (w) => `due(crypto.pbkdf2('a', 'b', 1, 8, 'sha1', ${w.callback()}));`],
];

const events = [
  [2, (w) => `${emitter(w)}.${w.pick(['on', 'once', 'prependListener'])}('x', ${listener(w)});`],
  [3, (w) => `${emitter(w)}.emit('x');`],
  [1, (w) => `(async () => {\nfor await (const _ of on(${emitter(w)}, 'x')) break;\n${w.block()}\n})();`],
  [1, (w) => asyncBlock(w, `once(${emitter(w)}, 'x', ${options(w)})`)],
  [1, (w) => `(async () => {\nconst all = on(${emitter(w)}, 'x');\nawait all.next();\n${w.block()}\nawait all.return();\n${w.log()}\n})();`],
];

const ports = [
  [3, (w) => `${channel(w)}.${w.pick(['port1', 'port2'])}.on('message', ${listener(w, 'value')}).unref();`],
  [4, (w) => `${channel(w)}.${w.pick(['port1', 'port2'])}.postMessage(${w.below(100)});`],
  [1, (w) => `${channel(w)}.${w.pick(['port1', 'port2'])}.on('close', ${listener(w)});`],
  [1, (w) => `${channel(w)}.${w.pick(['port1', 'port2'])}.close();`],
];

const streams = [
  [2, (w) => `${readable(w)}.on('data', ${listener(w, 'String(value)')});`],
  [1, (w) => `${readable(w)}.on('readable', function () { for (let chunk; (chunk = this.read(${w.pick(['', '1'])})) !== null;) ${w.log('String(chunk)')} });`],
  [2, (w) => `(async () => {\nfor await (const chunk of ${readable(w)}) {\n${w.block('String(chunk)')}\n${w.pick(['', '', 'await null;', 'break;', "throw { code: 'BAD' };"])}\n}\n${w.log()}\n})().catch((e) => { ${w.log('e.code')} });`],
  [1, (w) => `(async () => {\nconst all = ${readable(w)}[Symbol.asyncIterator]();\nawait all.next();\n${w.block()}\nawait all.return();\n${w.log()}\n})().catch((e) => { ${w.log('e.code')} });`],
  [1, (w) => `${readable(w)}${w.chance(40) ? `.pipe(${transform(w)})` : ''}.pipe(${writable(w)});`],
  [1, (w) => `pipeline(${readable(w)}, ${w.chance(40) ? `${transform(w)}, ` : ''}${writable(w)}, (e) => {\n${w.block('e?.code')}\n});`],
  [2, (w) => `pipeline(${stages(w)}, (e, value) => {\n${w.block('e?.code', 'value')}\n});`],
  [1, (w) => `finished(${readable(w)}.${w.pick(['resume', 'destroy'])}(), (e) => {\n${w.block('e?.code')}\n});`],
  [1, (w) => `{ const sink = ${writable(w)};\n${w.log("sink.write('ab')", `sink.write('c', ${w.callback()})`)}\nsink.${w.pick(['end', 'end', 'destroy'])}(${w.pick(["'d'", 'null'])}, ${w.callback()}); }`],
];

const openings = [
  (w) => `setTimeout(${w.callback()}, 5)`,
  (w) => `fs.promises.access('nowhere').catch(${w.callback()})`,
  (w) => `crypto.pbkdf2('a', 'b', 1000, 8, 'sha256', ${w.callback()})`,
  (w) => `zlib.gzip('text', ${w.callback()})`,
  (w) => `(async () => { const all = timers.setInterval(5); await all.next(); await all.return();\n${w.block()}\n})()`,
  (w) => `(async () => { for await (const _ of timers.setInterval(5)) {\n${w.block()}\nbreak; }\n${w.log()}\n})()`,
  (w) => `new Worker('', { eval: true }).on('exit', ${w.callback()})`,
  (w) => `{\n${w.block()}\n}`,
];

export function program(seed) {
  const w = new Writer(seed, language);
  w.vocabulary = [...language, ...loop, ...[events, ports, streams].filter(() => w.chance(40)).flat()];
  w.narrow(w.pick([30, 60, 100]));
  const isModule = w.chance(25);
  const first = w.block();
  const acts = Array.from({ length: w.pick([0, 0, 1, 2]) }, () => {
    w.statementsLeft += 6;
    return `acts.push(() => ${w.pick(openings)(w)});\n`;
  });
  const imports = Object.entries(IMPORTS).map(([name, names]) =>
    (isModule ? `import ${names} from 'node:${name}';\n` : `const ${names} = require('node:${name}');\n`));
  return `${imports.join('')}${HELPERS}${w.preamble()}${acts.join('')}${first}\n`;
}

export const looplabOptions = ['--node'];

export function openPeer() {
  const folder = mkdtempSync(path.join(tmpdir(), 'looplab-'));
  return {
    name: `Node ${process.versions.node}`,
    run(source) {
      const file = path.join(folder, source.startsWith('import') ? 'program.mjs' : 'program.cjs');
      writeFileSync(file, source);
      return spawnSync(process.execPath, [file], { cwd: folder, encoding: 'utf8', timeout: 10000 }).stdout;
    },
    close: () => rmSync(folder, { recursive: true }),
  };
}
