// How long looplab and DevTools' parser take to open a 37 MB trace with call stacks and screenshots,
// and in how much memory; and how long a frame takes while zooming in ten times that.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { launchChromium, openTab } from './chromium.mjs';
import { CATEGORIES } from './devtools.mjs';

const BYTES = 37e6;
const ROUNDS = 5;

// A list that a few dozen functions fill on every frame, with a timer and messages beside it.
const PAGE = `
  const steps = Array.from({ length: 40 }, (_, n) => eval(\`(function step\${n}(depth) {
    let sum = 0; for (let i = 0; i < 4000; i++) sum += Math.sqrt(i);
    return depth ? sum + steps[(\${n} * 7 + depth + (Math.random() * 2 | 0)) % 40](depth - 1) : sum; })\n//# sourceURL=step\${n}.js\`));
  const rows = Array.from({ length: 30 }, () => box.appendChild(document.createElement('div')));
  (function draw() {
    const start = performance.now();
    rows.forEach((row, i) => { row.textContent = steps[i](8).toFixed(2) + ' ' + Math.random(); });
    box.style.paddingLeft = box.offsetWidth % 7 + 'px';
    performance.measure('draw', { start });
    requestAnimationFrame(draw);
  })();
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => steps[3](20);
  setInterval(() => port2.postMessage(0), 10);
  document.onclick = function freeze() { for (const end = Date.now() + 120; Date.now() < end;) steps[5](12); };`;

// Records for longer than needed, and keeps the events up to the time at which they fill the size.
async function record(file) {
  const tab = await openTab(await launchChromium());
  try {
    await tab.start(PAGE);
    await tab.page.tracing.start({ path: file, categories: CATEGORIES });
    for (let second = 0; second < 32; second++) {
      await pause(1000);
      await tab.page.mouse.click(50, 30);
    }
    await tab.page.tracing.stop();
  } finally {
    await tab.close();
  }
  const events = JSON.parse(readFileSync(file, 'utf8')).traceEvents;
  let bytes = 0;
  const end = events.toSorted((a, b) => a.ts - b.ts).find((event) => (bytes += JSON.stringify(event).length + 2) > BYTES);
  const kept = events.filter((event) => !end || event.ts < end.ts);
  writeFileSync(file, `{"traceEvents":[\n${kept.map((event) => JSON.stringify(event)).join(',\n')}]}`);
}

// The same recording ten times over, each with a profile and frames of its own.
function repeat(file, larger) {
  const events = JSON.parse(readFileSync(file, 'utf8')).traceEvents;
  const times = events.filter((event) => event.name === 'RunTask').map((event) => event.ts).sort((a, b) => a - b);
  const length = times.at(-1) - times[0] + 1e5;
  writeFileSync(larger, '[');
  for (let copy = 0; copy < 10; copy++) {
    const shifted = events.filter((event) => copy === 0 || event.ts > 0).map((event) => JSON.stringify(event, (key, value) => {
      if (key === 'ts' && value > 0) return value + copy * length;
      if ((key === 'frameSeqId' || key === 'interactionId') && value > 0) return value + copy * 1e5;
      return key === 'id' && typeof value === 'string' ? `${value}${copy}` : value;
    }));
    appendFileSync(larger, `${shifted.join(',\n')}${copy < 9 ? ',\n' : ']'}`);
  }
}

const median = (list) => list.toSorted((a, b) => a - b)[list.length >> 1];

function report(text, holds) {
  console.log(`${holds ? 'holds ' : 'MISSED'} ${text}`);
  if (!holds) process.exitCode = 1;
}

export async function measureSpeed(looplab, folder) {
  const [file, larger] = ['large.json', 'larger.json'].map((name) => path.join(folder, name));
  if (!existsSync(file)) await record(file);
  if (!existsSync(larger)) repeat(file, larger);
  const zoom = (...args) => JSON.parse(execFileSync(path.join(path.dirname(looplab), 'tests/trace/bench_zoom'), args));

  // DevTools' time leaves out starting Node and loading the parser; looplab's is the whole process.
  const parser = `import { parse } from ${JSON.stringify(import.meta.resolve('./devtools.mjs'))};
    const start = performance.now();
    await parse(process.argv[1]);
    console.log(JSON.stringify({ ms: performance.now() - start, megabytes: process.resourceUsage().maxRSS / 1024 }));`;
  const theirs = [];
  const ours = [];
  for (let round = 0; round < ROUNDS; round++) {
    theirs.push(JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', parser, file])));
    const start = performance.now();
    execFileSync(looplab, ['run', file, '--stats', '-'], { maxBuffer: Infinity });
    ours.push({ ms: performance.now() - start, megabytes: zoom(file, '0').megabytes });
  }
  for (const [key, unit] of [['ms', 'ms'], ['megabytes', 'MB']]) {
    const [our, their] = [ours, theirs].map((runs) => median(runs.map((run) => run[key])));
    report(`opening ${(statSync(file).size / 1e6).toFixed(0)} MB: ${our.toFixed(0)} ${unit}, and DevTools' parser `
      + `${their.toFixed(0)} ${unit}: ${(their / our).toFixed(1)} times that`, their / our >= 10);
  }
  const frames = zoom(larger, '600');
  report(`zooming in ${(statSync(larger).size / 1e6).toFixed(0)} MB at 1920x1080: a frame takes ${frames.median} ms, `
    + `and 99% at most ${frames.p99} ms; it opened in ${frames.open} ms and ${frames.megabytes} MB`, frames.p99 < 1000 / 60);
}
