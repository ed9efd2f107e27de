// The virtual clock's costs beside real V8 and Chromium, in processor time of their main threads.
// With the word `fit`, it first fits app/base/costs.h to the rows marked as fitted, and rewrites it.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { launchChromium } from '../peers/chromium.mjs';
import * as computations from './costs/computations.mjs';
import * as pages from './costs/pages.mjs';
import { figure, isChosen, looplab, medians, output, saved, table } from './measure.mjs';

const ROUNDS = 3;
const fits = process.argv[3] === 'fit';
const header = path.join(import.meta.dirname, '../../app/base/costs.h');
const ROW = /\[COST_(\w+)\] = (\d+)/g;
const entries = [...readFileSync(header, 'utf8').matchAll(ROW)];
const kinds = entries.map((match) => match[1]);
const built = entries.map((match) => Number(match[2]));

// ---- The model. After each line of the console it prints the time and its counts.

process.env.LOOPLAB_SHOW_COUNTS = '1';

// Adds up what lies between the first and second line, the third and fourth, and so on.
function inModel(source) {
  const lines = output(looplab, 'run', saved('costs.js', source)).match(/(?<=^counts: ).*/gm);
  const marks = lines.map((line) => line.split(' ').map(Number));
  const [ns, ...counts] = marks[0].map((_, at) => marks.reduce((sum, mark, i) => sum + (i % 2 ? mark[at] : -mark[at]), 0));
  return { ms: ns / 1e6, counts };
}

// What the model would take with another table.
const predict = ({ ms, counts }, costs) => counts.reduce((sum, n, i) => sum + n * (costs[i] - built[i]) / 1e9, ms);

function partOf(model, names) {
  const counts = model.counts.map((n, i) => (names.includes(kinds[i]) ? n : 0));
  return { counts, ms: counts.reduce((sum, n, i) => sum + n * built[i] / 1e9, 0) };
}

// ---- Computations

async function inV8(prepare) {
  const worker = new Worker(`${prepare}
    // A thread's time moves only at the kernel's ticks, unless the process's is asked for first.
    const usage = (from) => { const all = process.cpuUsage(from); return process.threadCpuUsage?.(from) ?? all; };
    const from = usage();
    work();
    const { user, system } = usage(from);
    require('node:worker_threads').parentPort.postMessage((user + system) / 1000);`, { eval: true });
  return (await once(worker, 'message'))[0];
}

async function measureComputation(make) {
  const prepare = `${computations.helpers} const work = (${make})();`;
  const model = inModel(`${prepare} setTimeout(() => { console.log(); work(); console.log(); });`);
  const [real] = await medians(ROUNDS, [() => inV8(prepare)]);
  return { model, real, parts: [] };
}

// ---- Pages

const AFTER_FRAME = 'const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));';
const PARTS = {
  ScriptDuration: kinds.slice(0, kinds.indexOf('SELECTOR_TEST')),
  RecalcStyleDuration: ['STYLED'],
  LayoutDuration: ['BOX', 'WORD', 'PLACED'],
};

let browser;

async function inChromium(prepare) {
  browser ??= await launchChromium();
  const page = await browser.newPage();
  const devtools = await page.createCDPSession();
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const read = async () => (await devtools.send('Performance.getMetrics')).metrics;
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    await page.goto(`data:text/html,<!doctype html><body><!-- ${round} -->`);
    await page.evaluate(`${prepare} frame().then(frame)`);
    const before = await read();
    await page.evaluate('new Promise((done) => setTimeout(() => { work(); done(frame()); }))');
    rounds.push(Object.fromEntries((await read()).map(({ name, value }, i) => [name, (value - before[i].value) * 1000])));
  }
  await page.close();
  return rounds.sort((a, b) => a.TaskDuration - b.TaskDuration)[ROUNDS >> 1];
}

const react = () => ['react', 'react-dom'].map((name) => readFileSync(
  path.join(import.meta.dirname, `../peers/node_modules/${name}/umd/${name}.production.min.js`), 'utf8')).join(';');

async function measurePage(make) {
  const prepare = `${/React/.test(make) ? react() : ''}; ${computations.helpers} ${pages.helpers} ${AFTER_FRAME} const work = (${make})();`;
  const model = inModel(`${prepare} frame().then(frame).then(() => {
    console.log(); work(); console.log();
    requestAnimationFrame(() => { console.log(); setTimeout(console.log); });
  });`);
  const real = await inChromium(prepare);
  const parts = Object.entries(PARTS).map(([name, names]) => ({ model: partOf(model, names), real: real[name] }));
  return { model, real: real.TaskDuration, parts: parts.filter((part) => part.real > 1 && part.model.ms > 0.1) };
}

// ---- Fitting: least squares of the ratios' logarithms, one cost at a time

function fit(samples) {
  const PULL = 0.05; // towards the old table, for a cost that the samples say little about
  const error = (costs) => samples.reduce((sum, { model, real }) => sum + Math.log(predict(model, costs) / real) ** 2, 0)
    + PULL * costs.reduce((sum, cost, i) => sum + Math.log(cost / built[i]) ** 2, 0);
  let best = built;
  for (let stride = 1.5; stride > 1.002; stride **= 0.97) {
    for (const i of kinds.keys()) {
      for (const factor of [stride, 1 / stride]) {
        const tried = best.with(i, best[i] * factor);
        if (error(tried) < error(best)) best = tried;
      }
    }
  }
  return best.map((cost) => Math.max(1, Math.round(Number(cost.toPrecision(2)))));
}

const results = [];
for (const [set, measure] of [[computations, measureComputation], [pages, measurePage]]) {
  for (const group of ['fitted', 'unfitted']) {
    for (const [name, make] of Object.entries(set[group])) {
      if (fits || isChosen(name)) results.push({ name, group, ...await measure(make) });
    }
  }
}
await browser?.close();

let costs = built;
if (fits) {
  costs = fit(results.filter(({ group }) => group === 'fitted').flatMap((result) => [result, ...result.parts]));
  writeFileSync(header, readFileSync(header, 'utf8').replace(ROW, (_, kind) => `[COST_${kind}] = ${costs[kinds.indexOf(kind)]}`));
  console.log('app/base/costs.h has been rewritten. These are the times that it will give once built.');
}
const printCost = table([22], 'Cost', 'ns');
kinds.forEach((kind, i) => printCost([kind.toLowerCase(), figure(costs[i] / 1000)]));

for (const group of ['fitted', 'unfitted']) {
  const print = table([36, 12, 12, 8], `Work, ${group}`, 'Model, ms', 'Real, ms', 'Ratio');
  const factors = results.filter((result) => result.group === group).map(({ name, model, real }) => {
    const ratio = predict(model, costs) / real;
    print([name, figure(ratio * real), figure(real), ratio.toFixed(2)]);
    return Math.max(ratio, 1 / ratio);
  });
  const near = factors.filter((factor) => factor <= 3).length;
  const worst = Math.max(1, ...factors);
  print([`${near} of ${factors.length} within 3x; the worst is ${figure(worst)}x`], near >= 0.8 * factors.length && worst <= 10);
}
