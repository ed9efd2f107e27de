// Seeded uses and misuses of streams. Each scenario logs its events, and the streams' properties
// and listeners. Each line is a hash of 25 scenarios; set `verbose` to see them.
const verbose = false, lines = 24;
const { Readable, Writable, Duplex, Transform, PassThrough, pipeline, finished } = require('stream');
let seed, log;
const random = (n) => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 0, (seed >>> 8) % n);
const pick = (list) => list[random(list.length)];
const name = (error) => error?.code ?? error?.message ?? error;
process.on('uncaughtException', (error) => log.push(`uncaught ${name(error)}`));

// A hook that calls back at once, later, twice, never or with an error, or that throws.
function hook(label) {
  const way = pick(['now', 'now', 'now', 'now', 'tick', 'tick', 'micro', 'twice', 'fail', 'late', 'never', 'throw']);
  return (...rest) => {
    const done = rest.at(-1);
    log.push(`${label}:${way}`);
    if (way === 'throw') throw new Error(label);
    if (way === 'now' || way === 'twice') done();
    if (way === 'tick' || way === 'twice') process.nextTick(done);
    if (way === 'micro') Promise.resolve().then(() => process.nextTick(done));
    if (way === 'fail') done(new Error(label));
    if (way === 'late') process.nextTick(done, new Error(label));
  };
}
function make(id, types) {
  const type = pick(types), options = { read() { log.push(`${id}.read`); } };
  const said = [];
  for (const [key, value] of [['highWaterMark', 2], ['highWaterMark', 1], ['objectMode', true], ['autoDestroy', false], ['emitClose', false], ['allowHalfOpen', false]]) {
    if (!random(6)) said.push(`${key}=${options[key] = value}`);
  }
  if (type === Transform || type === PassThrough) delete options.read;
  else options.write = hook(`${id}.write`);
  if (type === Transform) options.transform = hook(`${id}.transform`);
  for (const key of ['final', 'destroy', 'construct', 'flush', 'writev']) if (!random(7)) options[key] = hook(`${id}.${key}`);
  log.push(`${id}=${type.name}(${said})`);
  const stream = new type(options);
  for (const event of ['end', 'finish', 'close', 'pause', 'resume', 'pipe', 'unpipe', 'prefinish']) stream.on(event, () => log.push(`${id} ${event}`));
  if (random(5)) stream.on('error', (error) => log.push(`${id} error ${name(error)}`));
  return Object.assign(stream, { id });
}
const properties = ['readable', 'writable', 'destroyed', 'closed', 'errored', 'readableEnded', 'readableFlowing', 'readableLength', 'readableAborted',
  'readableDidRead', 'writableEnded', 'writableFinished', 'writableLength', 'writableNeedDrain', 'writableCorked', 'writableAborted', 'allowHalfOpen'];
const describe = (stream) => properties.map((key) => name(stream[key]) ?? '').join().replace(/true|false/g, (word) => word[0]) + '/' +
  ['data', 'end', 'error', 'close', 'finish', 'drain', 'unpipe'].map((event) => stream.listenerCount(event)).join('');
const back = (label) => (error) => log.push(`${label} back ${name(error)}`);
const actions = {
  push: (a) => a.push('ab'), push2: (a) => a.push('c'), eof: (a) => a.push(null), unshift: (a) => a.unshift('u'), read: (a) => `${a.read()}`, read1: (a) => `${a.read(1)}`,
  pause: (a) => a.pause(), resume: (a) => a.resume(), onData: (a) => a.on('data', (chunk) => log.push(`data ${chunk}`)),
  onReadable: (a) => a.on('readable', () => log.push('readable')),
  pipe: (a, b) => a.pipe(b), pipe2: (a, b) => a.pipe(b), pipeOpen: (a, b) => a.pipe(b, { end: false }), pipeC: (a, b, c) => a.pipe(c), unpipe: (a, b) => a.unpipe(b), unpipeAll: (a) => a.unpipe(),
  write: (a, b) => b.write('xy'), writeBack: (a, b) => b.write('z', back('write')), end: (a, b) => b.end(), endBack: (a, b) => b.end('e', back('end')),
  cork: (a, b) => b.cork(), uncork: (a, b) => b.uncork(),
  destroyA: (a) => a.destroy(), destroyB: (a, b) => b.destroy(), failA: (a) => a.destroy(new Error('a')), failB: (a, b) => b.destroy(new Error('b')),
  emitError: (a, b) => b.emit('error', new Error('emitted')),
  finishedA: (a) => finished(a, back('a')), finishedB: (a, b) => finished(b, back('b')), finishedSide: (a, b) => finished(b, { readable: false }, back('side')),
  pipeline: (a, b) => pipeline(a, b, back('pipeline')), pipeline3: (a, b, c) => pipeline(a, c, b, back('pipeline')),
};
const turn = () => new Promise(setImmediate);

async function scenario(number) {
  seed = number * 7919;
  log = [`#${number}`];
  const streams = [make('a', [Readable, Readable, Duplex, PassThrough]), make('b', [Writable, Writable, Duplex, Transform, PassThrough]), make('c', [PassThrough])];
  for (let left = 2 + random(7); left > 0; left--) {
    const action = pick(Object.keys(actions));
    log.push(`>${action}`);
    try {
      const result = actions[action](...streams);
      if (/string|boolean/.test(typeof result)) log.push(`=${result}`);
    } catch (error) {
      log.push(`threw ${name(error)}`);
    }
    if (!random(3)) log.push('>turn'), await turn(), await turn();
  }
  await turn(), await turn(), await turn();
  return [...log, ...streams.map(describe)].join('; ');
}
(async () => {
  for (let line = 0; line < lines; line++) {
    const results = [];
    for (let i = 0; i < 25; i++) results.push(await scenario(25 * line + i));
    console.log(verbose ? results.join('\n') : require('crypto').hash('md5', results.join()));
  }
})();
