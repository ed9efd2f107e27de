// Keeps the lists of the real engines' member names, from which looplab tells what it does not model.
//
//   node members.mjs [--write] LOOPLAB
//
// Chromium is asked about each class that looplab has in a page or a worker, and the `node` that
// runs this about the objects in NODE_OBJECTS. Without --write, exits with 1 if the real engine has
// a name that the list lacks.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { launchChromium, openTab } from './chromium.mjs';
import { NODE_OBJECTS } from './node-objects.mjs';

const FOLDER = new URL('../../app/model/script/bind/members/', import.meta.url);
const COLUMNS = 400;

// Runs in the real engine. Each source is an expression, or several, for objects whose own names
// go under that name. What is no class or object there is left out.
function listNames(sources) {
  const symbols = ['iterator', 'asyncIterator', 'dispose', 'asyncDispose'];
  const namesOf = (object) => [
    ...Object.getOwnPropertyNames(object).filter((name) => /^[A-Za-z_$][\w$]*$/.test(name)),
    ...symbols.filter((name) => Object.hasOwn(object, Symbol[name])).map((name) => `@@${name}`),
  ].filter((name) => name !== 'constructor'
    && !(typeof object === 'function' && /^(length|name|prototype|arguments|caller)$/.test(name)));
  const lists = {};
  for (const [owner, expressions] of Object.entries(sources)) {
    const objects = [expressions].flat().map((expression) => eval(expression)).filter(Boolean);
    lists[owner] = [...new Set(objects.flatMap(namesOf))].sort();
  }
  return lists;
}

const inWorker = (source) => `new Promise((done) => {
  const url = URL.createObjectURL(new Blob([${JSON.stringify(`postMessage(${source})`)}]));
  new Worker(url).onmessage = (event) => done(event.data);
})`;

// The names of the classes among the globals, and of their ancestors.
const CLASS_NAMES = `[globalThis.constructor.name, ...Object.getOwnPropertyNames(globalThis)].flatMap((name) => {
  const names = [];
  for (let type = globalThis[name]; type?.prototype?.[Symbol.toStringTag]; type = Object.getPrototypeOf(type)) {
    if (type.prototype[Symbol.toStringTag] === type.name) names.push(type.name);
  }
  return names;
})`;
const LANGUAGE = /^(Array|Async|BigInt|DataView|Finalization|Iterator|Map|Promise$|Set|SharedArray|Symbol|Weak)/;

// Members that an object has itself, not by its prototype.
const SAMPLES = {
  Event: 'new Event("")',
  Location: 'globalThis.document && location',
  Window: 'globalThis.document && globalThis',
  DedicatedWorkerGlobalScope: '!globalThis.document && globalThis',
};

async function askChromium(looplab) {
  const script = `${inWorker(CLASS_NAMES)}.then((names) => console.log([...${CLASS_NAMES}, ...names].join(' ')))`;
  const classes = execFileSync(looplab, ['run', '-'], { input: script, encoding: 'utf8', stdio: 'pipe' })
    .trim().split(' ').filter((name) => !LANGUAGE.test(name));
  const sources = { console: 'console', CSS: 'globalThis.CSS' };
  for (const name of classes) {
    sources[name] = `globalThis.${name}`;
    sources[`${name}.prototype`] = [`globalThis.${name}?.prototype`, SAMPLES[name] ?? 'null'];
  }
  const tab = await openTab(await launchChromium());
  try {
    await tab.start('');
    const source = `(${listNames})(${JSON.stringify(sources)})`;
    const page = await tab.page.evaluate(`delete globalThis.recordedLines, ${source}`);
    const worker = await tab.page.evaluate(inWorker(source));
    for (const owner in page) if (!page[owner].length) page[owner] = worker[owner];
    return [(await tab.page.browser().version()).replace(/.*\/(\d+).*/, 'Chromium $1'), page];
  } finally {
    await tab.close();
  }
}

// In a process of its own, whose globals are those of a script in a file.
function askNode() {
  const script = `process.stdout.write(JSON.stringify((${listNames})(${JSON.stringify(NODE_OBJECTS)})), () => process.exit())`;
  const lists = JSON.parse(execFileSync(process.execPath, ['--no-warnings', '-e', script], { encoding: 'utf8' }));
  lists.globalThis = Object.getOwnPropertyNames(globalThis).sort();
  return [`Node ${parseInt(process.versions.node, 10)}`, lists];
}

function format(engine, lists) {
  const lines = [`# The members of ${engine}'s objects. Made by tests/peers/members.mjs --write.`];
  for (const owner of Object.keys(lists).sort()) {
    lists[owner].forEach((name, index) => {
      if (index === 0 || lines.at(-1).length + name.length >= COLUMNS) lines.push(owner);
      lines[lines.length - 1] += ` ${name}`;
    });
  }
  return `${lines.join('\n')}\n`;
}

const labelsIn = (text) => text.split('\n').filter((line) => !line.startsWith('#')).flatMap((line) => {
  const [owner, ...names] = line.split(' ');
  return names.map((name) => `${owner}.${name}`);
});

const { values: options, positionals: [looplab] } = parseArgs({
  allowPositionals: true, options: { write: { type: 'boolean' } },
});
if (!looplab) {
  console.error('usage: node members.mjs [--write] LOOPLAB');
  process.exit(2);
}
for (const [name, [engine, lists]] of [['chromium', await askChromium(looplab)], ['node', askNode()]]) {
  const file = new URL(`${name}.txt`, FOLDER);
  const text = format(engine, lists);
  if (options.write) writeFileSync(file, text);
  const listed = new Set(labelsIn(readFileSync(file, 'utf8')));
  const real = labelsIn(text);
  const lacking = real.filter((label) => !listed.has(label));
  console.log(`${engine}: ${real.length} names, ${lacking.length} not in ${name}.txt`, ...lacking);
  if (lacking.length) process.exitCode = 1;
}
