// Runs seeded random pages in looplab and in Chromium, and compares the order of what they log.
//
//   node pages.mjs [--from SEED] [--count N] [--keep FOLDER] LOOPLAB
//   node pages.mjs --record PAGE...      writes NAME.out, if five runs agree
//
// What the standard leaves to race is kept apart: timers start after `load`, and an async script only
// counts itself. Where the two differ and Chromium also differs from itself, the page is counted as
// racing. Exits with 1 if any other differs.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { openChromium, runInLooplab } from './page_runner.mjs';

const RERUNS = 6;

// The files of one seed's page, by name.
function generate(seed) {
  let state = Math.imul(seed, 0x9e3779b1) >>> 0;
  const below = (n) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * n);
  const pick = (makers) => makers[below(makers.length)]();
  const some = (most, make) => Array.from({ length: 1 + below(most) }, make).join('\n');
  const quote = (text) => JSON.stringify(text).replaceAll('</', '<\\/');
  const files = {};
  const imports = {};
  let serial = 0;
  const file = (extension, text) => {
    const name = `f${++serial}.${extension}`;
    files[name] = text;
    return name;
  };
  const log = () => `log(${++serial});`;

  // `writes`: whether the parser waits for this script.
  function code(depth, writes) {
    if (depth === 0) return log();
    const inner = () => code(depth - 1, false);
    const anywhere = [
      log,
      () => `queueMicrotask(() => { ${inner()} });`,
      () => `Promise.resolve().then(() => { ${log()} }).then(() => { ${inner()} });`,
      () => `(async () => { ${log()} await null; ${inner()} })();`,
      () => `document.addEventListener('DOMContentLoaded', () => { ${inner()} });`,
      () => `document.addEventListener('readystatechange', () => { ${inner()} });`,
      () => `addEventListener('load', () => { ${inner()} });`,
      () => `addEventListener('load', () => setTimeout(() => { ${inner()} }));`,
      () => `insert({ text: ${quote(inner())} });`,
      () => `insert({ src: '${file('js', 'arrived++;')}' });`,
      () => `document.querySelector('button')?.click();`,
      () => `document.createElement('div').innerHTML = ${quote(`<script>${log()}</script>`)};`,
      () => `watch(() => { ${log()} });`,
    ];
    const writing = [
      () => `document.write(${quote('<p></p>')}); ${log()}`,
      () => `document.write(${quote(`<script>${code(depth - 1, true)}</script><p></p>`)}); ${log()}`,
      () => `document.write(${quote(`<script src="${file('js', code(depth - 1, true))}"></script><p></p>`)}); ${log()}`,
    ];
    return some(3, () => pick(writes ? [...anywhere, ...writing] : anywhere));
  }
  const failure = () => (below(8) ? '' : `\nthrow new Error('${++serial}');`);
  function moduleCode(depth) {
    let head = '';
    if (depth > 0 && below(2)) {
      const address = `./${file('js', moduleCode(depth - 1))}`;
      const bare = below(2) ? `package${++serial}` : null;
      if (bare) imports[bare] = address;
      head = `import '${bare ?? address}';\n`;
    }
    return head + code(1, false) + (below(4) ? '' : `\nawait null; ${log()}`);
  }
  const onload = () => (below(3) ? '' : ` onload="${log()}"`);
  const part = (inBody) => pick([
    () => `<script>${code(2, inBody)}${failure()}</script>`,
    () => `<script defer async>${code(1, inBody)}</script>`,
    () => `<script src="${file('js', code(2, inBody) + failure())}"${onload()}></script>`,
    () => `<script defer src="${file('js', code(2, false) + failure())}"${onload()}></script>`,
    () => `<script async src="${file('js', 'arrived++;')}"></script>`,
    () => `<script type="module">${moduleCode(2)}</script>`,
    () => `<script type="module" src="${file('js', moduleCode(2))}"></script>`,
    () => `<script src="missing.js" onerror="${log()}"></script>`,
    () => pick([() => `<script nomodule>${log()}</script>`, () => `<script type="text/plain">${log()}</script>`,
      () => `<template><p></p><script>${log()}</script></template>`, () => `<noscript><style>html { color: red }</style></noscript>`]),
    () => `<style>html { color: rgb(${below(256)}, 0, 0) }</style>`,
    () => `<link rel="stylesheet" href="${file('css', `html { color: rgb(0, ${below(256)}, 0) }`)}"><script>${log()}</script>`,
    ...(inBody ? [() => '<p>text</p>', () => `<div><p></p>${part(true)}</div>`,
      () => `<table><tr><td>${part(true)}</table>`, () => `<button onclick="${log()} queueMicrotask(() => { ${log()} })"></button>`] : []),
  ]);
  const head = some(4, () => part(false));
  const body = some(7, () => part(true));
  files['index.html'] = `<!doctype html>
<script type="importmap">${JSON.stringify({ imports })}</script>
<style>html { color: black }</style>
<script>
  let arrived = 0;
  const log = (label) => console.log(label, document.readyState, Boolean(document.body),
    document.querySelectorAll('p').length, getComputedStyle(document.documentElement).color);
  const insert = (fields) => document.head.append(Object.assign(document.createElement('script'), fields));
  function watch(then) {
    const node = document.createElement('b');
    new MutationObserver(then).observe(node, { attributes: true });
    node.id = 'changed';
  }
  addEventListener('error', (event) => { log(event.error.message); event.preventDefault(); });
  document.addEventListener('readystatechange', () => document.readyState === 'complete' && console.log(arrived, 'arrived'));
</script>
${head}
<body onload="${log()}">
${body}
`;
  return files;
}

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { from: { type: 'string', default: '1' }, count: { type: 'string', default: '500' },
    keep: { type: 'string' }, record: { type: 'boolean' } },
});
if (!positionals.length) {
  console.error('usage: node pages.mjs [--from SEED] [--count N] [--keep FOLDER] LOOPLAB');
  process.exit(2);
}
const chromium = await openChromium();
const scratch = mkdtempSync(path.join(tmpdir(), 'looplab-pages-'));

async function judge(seed) {
  const folder = path.join(scratch, String(seed));
  mkdirSync(folder);
  for (const [name, text] of Object.entries(generate(seed))) writeFileSync(path.join(folder, name), text);
  const page = path.join(folder, 'index.html');
  const { stdout: ours, signal } = runInLooplab(positionals[0], page);
  const expected = ours.split('\n').length - 1;
  const theirs = await chromium.run(page, { expected });
  if (theirs === ours && !signal) return 'same';
  let verdict = 'different';
  for (let rerun = 0; rerun < RERUNS && !signal && verdict === 'different'; rerun++) {
    if ((await chromium.run(page, { expected })) !== theirs) verdict = 'racing';
  }
  console.log(`seed ${seed} is ${verdict}`);
  writeFileSync(path.join(folder, 'chromium.out'), theirs);
  writeFileSync(path.join(folder, 'looplab.out'), ours);
  if (options.keep) cpSync(folder, path.join(options.keep, String(seed)), { recursive: true });
  return verdict;
}

async function record(page) {
  const outputs = new Set();
  for (let run = 0; run < 5; run++) outputs.add(await chromium.run(page, { patience: 300 }));
  if (outputs.size === 1) writeFileSync(page.replace(/\.html$/, '.out'), [...outputs][0]);
  else process.exitCode = 1;
  console.log(outputs.size === 1 ? `ok   ${page}` : `FAIL ${page}: unstable\n${[...outputs].join('--\n')}`);
}

try {
  if (options.record) {
    for (const page of positionals) await record(page);
  } else {
    const tally = { same: 0, racing: 0, different: 0 };
    for (let done = 0; done < Number(options.count); done++) tally[await judge(Number(options.from) + done)]++;
    console.log(`${chromium.name}: ${tally.same} the same, ${tally.racing} racing, ${tally.different} different`);
    process.exitCode = tally.different ? 1 : 0;
  }
} finally {
  await chromium.close();
  rmSync(scratch, { recursive: true });
}
