// Compares looplab's APIs with the real ones, in a page, in a worker and in Node.
//
//   node parity.mjs LOOPLAB
//
// - Shapes: each global that both have, with the members of its class: kind, flags, length, parent
//   and tag.
// - Absences: each real member that looplab lacks must be named when a script looks for it.
// - Edges: what tests/cases/browser/api-edges.js prints.
//
// Exits with 1 on a difference that parity.known does not list.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { launchChromium, openTab } from './chromium.mjs';

const KNOWN = new URL('parity.known', import.meta.url);
const EDGES = `globalThis.withDepartures = true;
${readFileSync(new URL('../cases/browser/api-edges.js', import.meta.url), 'utf8')}`;

// Runs in each engine, and logs lines of "what -> shape".
function logShapes() {
  const lines = [];
  const describe = (label, owner, key) => {
    const { value, get, set, enumerable, writable } = Object.getOwnPropertyDescriptor(owner, key);
    let kind = typeof value === 'function' ? `function/${value.length}` : 'value';
    if (get) kind = set ? 'accessor' : 'getter';
    lines.push(`${label} -> ${kind}${enumerable ? '' : ' hidden'}${get || writable ? '' : ' fixed'}`);
  };
  const isOwn = (key) => !/^(constructor|length|name|prototype|arguments|caller)$/.test(key);
  // A real worker has most of its globals on WorkerGlobalScope.prototype.
  const inherited = Object.getOwnPropertyNames(globalThis.WorkerGlobalScope?.prototype ?? {}).filter(isOwn);
  for (const name of [...Object.getOwnPropertyNames(globalThis), ...inherited]) {
    const type = globalThis[name];
    // Whether a global is an accessor makes no difference to scripts.
    lines.push(`${name} -> ${typeof type === 'function' ? `function/${type.length}` : Object.prototype.toString.call(type)}`);
    if (typeof type !== 'function' || !type.prototype || !/^[A-Z]/.test(name)) continue;
    lines.push(`${name} extends -> ${Object.getPrototypeOf(type).name}, tag ${Object.getOwnPropertyDescriptor(type.prototype, Symbol.toStringTag)?.value}`);
    Object.getOwnPropertyNames(type).filter(isOwn).forEach((key) => describe(`${name}.${key}`, type, key));
    Object.getOwnPropertyNames(type.prototype).filter(isOwn).forEach((key) => describe(`${name}.prototype.${key}`, type.prototype, key));
  }
  console.log(lines.join('\n'));
}

// Runs in looplab, and logs those that it cannot find.
function logAbsent(paths) {
  console.log(paths.filter((path) => {
    const keys = path.split('.');
    const owner = keys.slice(0, -1).reduce((object, key) => object?.[key], globalThis);
    return owner && !(keys.at(-1) in owner);
  }).join('\n'));
}

// Each source logs once. This one does that from a worker.
const inWorker = (source) => `new Worker(URL.createObjectURL(new Blob([${
  JSON.stringify(`console.log = (text) => postMessage(text);\n${source}`)}]))).onmessage = (event) => console.log(event.data);`;

function run(command, args, input) {
  const { stdout, stderr, error } = spawnSync(command, args, { input, encoding: 'utf8', timeout: 60000 });
  if (error) throw error;
  return { stdout, stderr };
}

const parse = (text) => new Map(text.trim().split('\n').map((line) => {
  const arrow = line.lastIndexOf(' -> ');
  return [line.slice(0, arrow), line.slice(arrow + 4)];
}));

const [looplab] = process.argv.slice(2);
if (!looplab) {
  console.error('usage: node parity.mjs LOOPLAB');
  process.exit(2);
}

const tab = await openTab(await launchChromium());
async function inChromium(source) {
  await tab.start(source);
  await tab.page.waitForFunction('recordedLines.length > 0');
  return tab.output();
}
const realms = {
  page: [inChromium, (source) => run(looplab, ['run', '-'], source)],
  worker: [(source) => inChromium(inWorker(source)), (source) => run(looplab, ['run', '-'], inWorker(source))],
  node: [(source) => run(process.execPath, ['--no-warnings', '--input-type=module'], source).stdout,
    (source) => run(looplab, ['run', '--node', '-'], source)],
};

// The language's own objects are QuickJS's, and tests/peers/vocabulary/language.mjs compares those.
const language = new Set(run(process.execPath, ['-p', 'Object.getOwnPropertyNames(vm.runInNewContext("this")).join()']).stdout.trim().split(','));
const isLanguage = (label) => language.has(label.split(/[. ]/)[0]) || label === 'recordedLines';

const differences = [];
try {
  for (const [realm, [real, model]] of Object.entries(realms)) {
    const before = differences.length;
    const differ = (label, ours, theirs) => ours === theirs || differences.push(`${realm}: ${label}: ${ours}, not ${theirs}`);
    const shapes = `(${logShapes})()`;
    const [realShapes, ourShapes] = [parse(await real(shapes)), parse(model(shapes).stdout)];
    const compared = [...ourShapes.keys()].filter((label) => !isLanguage(label));
    compared.forEach((label) => differ(label, ourShapes.get(label), realShapes.get(label) ?? 'there'));

    const lacking = [...realShapes.keys()].filter((label) => !ourShapes.has(label) && !isLanguage(label) && /^[\w$.]+$/.test(label));
    const { stdout, stderr } = model(`(${logAbsent})(${JSON.stringify(lacking)})`);
    const named = new Set(stderr.split(/[\s,;]+/).map((word) => word.split('.').at(-1)));
    const absent = stdout.trim().split('\n');
    absent.forEach((path) => differ(path, named.has(path.split('.').at(-1)) ? 'named' : 'absent', 'named'));

    const [realEdges, ourEdges] = [parse(await real(EDGES)), parse(model(EDGES).stdout)];
    realEdges.forEach((outcome, label) => differ(label, ourEdges.get(label), outcome));
    console.log(`${realm}: ${compared.length} shapes, ${absent.length} absences and ${realEdges.size} edges; ${differences.length - before} differ`);
  }
} finally {
  await tab.close();
}
const known = readFileSync(KNOWN, 'utf8').split('\n').filter((line) => /^[^#]/.test(line)).map((line) => new RegExp(line));
const unknown = differences.filter((line) => !known.some((pattern) => pattern.test(line)));
console.log([...unknown, `${unknown.length} of them are not in parity.known`].join('\n'));
process.exitCode = unknown.length ? 1 : 0;
