// Records what real engines print for conformance cases.
//
//   node record.mjs [--runs N] [--firefox] [--check] CASE...
//
// A case in a folder named "node" runs on the `node` found on PATH; any other
// runs in Chromium (or Firefox). If all N runs agree, the output is written
// next to the case as NAME.out; with --check it is compared with that file
// instead. A status other than 0 goes in NAME.status: Node's own, or 1 for a
// page that left an error uncaught, as looplab exits. Exits with 1 if any case is unstable, silent or different.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { launchChromium, launchFirefox, openTab, which } from './chromium.mjs';

const LIMIT_MS = 2000; // every case must be finished by then
const GRACE_MS = 80; // how long a repeat run waits for surplus lines

const { values: options, positionals: files } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string' }, firefox: { type: 'boolean' }, check: { type: 'boolean' } },
});
if (!files.length || !/^[1-9]\d*$/.test(options.runs ?? '1')) {
  console.error('usage: node record.mjs [--runs N] [--firefox] [--check] CASE...');
  process.exit(2);
}

// Runs in the page.
const findCentres = (ids) => Object.fromEntries(ids.map((id) => {
  const { x, y, width, height } = document.getElementById(id).getBoundingClientRect();
  return [id, [x + width / 2, y + height / 2]];
}));

let tab; // shared by all browser cases
let status; // of the latest run

// A page never exits, so a case's first run is watched for the whole limit.
// Repeat runs stop shortly after they have printed as many lines as the first.
async function runInBrowser(source, first) {
  tab ??= await openTab(await (options.firefox ? launchFirefox : launchChromium)());
  const { page } = tab;
  status = 0;
  page.removeAllListeners('pageerror').on('pageerror', () => { status = 1; });
  const inputs = [...source.matchAll(/^\/\/ @(click|key) (\S+) (\d+)$/gm)]
    .map(([, kind, target, at]) => ({ kind, target, at: Number(at) })).sort((a, b) => a.at - b.at);
  const clicked = inputs.filter((i) => i.kind === 'click').map((i) => i.target);
  const centres = await tab.start(source, findCentres, clicked);
  const start = performance.now();
  const left = (ms) => Math.max(0, start + ms - performance.now());
  for (const { kind, target, at } of inputs) {
    await sleep(left(at));
    await (kind === 'click' ? page.mouse.click(...centres[target]) : page.keyboard.press(target));
  }
  if (first === undefined) await sleep(left(LIMIT_MS));
  else do await sleep(GRACE_MS / 2); while (left(LIMIT_MS) && (await tab.output()).length < first.length);
  await sleep(GRACE_MS);
  return tab.output();
}

function runInNode(file) {
  const result = spawnSync(which('node'), [file], { encoding: 'utf8', timeout: LIMIT_MS });
  if (result.error) throw result.error;
  status = result.status;
  return result.stdout;
}

// Returns a description of what is wrong with the case, or nothing.
async function record(file) {
  const source = readFileSync(file, 'utf8');
  if (options.firefox && /^\/\/ @chromium-only$/m.test(source)) return console.log(`skip ${file}`);
  const isNode = path.basename(path.dirname(path.resolve(file))) === 'node';
  const outputs = [];
  while (outputs.length < Number(options.runs ?? (isNode ? 20 : 10))) {
    outputs.push(isNode ? runInNode(file) : await runInBrowser(source, outputs[0]));
  }
  const distinct = [...new Set(outputs)];
  const tally = distinct.map((text) => `\n  ${outputs.filter((o) => o === text).length}x ${JSON.stringify(text)}`).join('');
  const outFile = file.replace(/\.m?js$/, '') + '.out';
  if (distinct.length > 1) return `unstable${tally}`;
  if (!outputs[0]) return 'printed nothing';
  if (!options.check) writeFileSync(outFile, outputs[0]);
  else if (readFileSync(outFile, 'utf8') !== outputs[0]) return `differs from ${outFile}${tally}`;
  const statusFile = outFile.replace(/out$/, 'status');
  const recorded = existsSync(statusFile) ? Number(readFileSync(statusFile, 'utf8')) : 0;
  if (options.check && status !== recorded) return `exits with ${status}, not ${recorded}`;
  if (status) writeFileSync(statusFile, `${status}\n`);
  else rmSync(statusFile, { force: true });
  console.log(`ok   ${file}`);
}

for (const file of files) {
  const problem = await record(file).catch((error) => error.message);
  if (problem) console.log(`FAIL ${file}: ${problem}`);
  if (problem) process.exitCode = 1;
}
await tab?.close();
