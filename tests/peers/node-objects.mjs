// Node's objects that looplab models: the name that its C gives each, and how a script gets at it.
// The members of a class's objects go under NAME.prototype, so those have a sample object too.
const MODULES = ['assert', 'assert/strict', 'buffer', 'console', 'crypto', 'events', 'fs', 'fs/promises', 'module',
  'os', 'path', 'path/posix', 'perf_hooks', 'process', 'stream', 'stream/promises', 'timers', 'timers/promises',
  'url', 'util', 'util/types', 'worker_threads', 'zlib'];

const stream = (name) => `new (require("stream").${name})()`;
const CLASSES = {
  AbortController: 'new AbortController()',
  AbortSignal: 'AbortSignal.abort()',
  AssertionError: 'new (require("assert").AssertionError)({})',
  Blob: 'new Blob()',
  Buffer: 'Buffer.alloc(0)',
  Crypto: 'globalThis.crypto',
  CustomEvent: 'new CustomEvent("")',
  DOMException: 'new DOMException()',
  Duplex: stream('Duplex'),
  Event: 'new Event("")',
  EventEmitter: 'new (require("events"))()',
  EventTarget: 'new EventTarget()',
  Hash: 'require("crypto").createHash("sha1")',
  Immediate: 'setImmediate(() => {})',
  MessageChannel: 'new MessageChannel()',
  MessageEvent: 'new MessageEvent("")',
  Module: 'new (require("module"))("")',
  PassThrough: stream('PassThrough'),
  Performance: 'performance',
  PerformanceEntry: 'Object.create(PerformanceEntry.prototype)',
  PerformanceMark: 'performance.mark("")',
  PerformanceMeasure: 'performance.measure("")',
  PerformanceObserver: 'new PerformanceObserver(() => {})',
  PerformanceObserverEntryList: 'Object.create(PerformanceObserverEntryList.prototype)',
  Readable: stream('Readable'),
  ReadStream: 'require("fs").createReadStream(process.execPath)',
  Stream: stream('Stream'),
  TextDecoder: 'new TextDecoder()',
  TextEncoder: 'new TextEncoder()',
  Timeout: 'setTimeout(() => {})',
  Transform: stream('Transform'),
  URL: 'new URL("file:")',
  URLSearchParams: 'new URLSearchParams()',
  Worker: 'new (require("worker_threads").Worker)("", { eval: true })',
  Writable: stream('Writable'),
};

// For a class whose ancestors looplab does not have: the object, and that many of its prototypes.
const flattened = (sample, depth) => Array.from({ length: depth + 1 },
  (_, level) => `${'Object.getPrototypeOf('.repeat(level)}${sample}${')'.repeat(level)}`);

export const NODE_OBJECTS = {
  ...Object.fromEntries(MODULES.map((name) => [name, `require("${name}")`])),
  ...Object.fromEntries(Object.entries(CLASSES).flatMap(([name, sample]) => [
    [name, `${sample}.constructor`], [`${name}.prototype`, flattened(sample, 1)]])),
  'ELDHistogram.prototype': flattened('require("perf_hooks").monitorEventLoopDelay()', 2),
  'Hash.prototype': flattened(CLASSES.Hash, 6),
  'MessagePort.prototype': flattened('new MessageChannel().port1', 2),
  'Stats.prototype': flattened('require("fs").statSync(".")', 2),
  'process.prototype': 'process',
  'Hmac.prototype': flattened('require("crypto").createHmac("sha1", "")', 6),
  'Navigator.prototype': flattened('navigator', 1),
  'fs.constants': 'require("fs").constants',
  'os.cpus()': 'require("os").cpus()[0]',
  'process.stdout': flattened('process.stdout', 2),
  'process.versions': 'process.versions',
  'util.inspect': 'require("util").inspect',
  'zlib.constants': 'require("zlib").constants',
  Zlib: flattened('require("zlib").createGzip()', 3),
  Atomics: 'Atomics',
  require: 'require',
};
