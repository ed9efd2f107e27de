// Checks that DevTools' own parser and looplab find the same long tasks and interactions, to the
// microsecond, as many dropped frames, and the same three costliest functions: in traces that looplab
// writes, in traces recorded in Chromium, in what looplab writes of those, and in a profile of Node.
//
//   node traces.mjs [--rounds N] [--only PATTERN] [--keep FOLDER] LOOPLAB
//   node traces.mjs --speed LOOPLAB      opens a large trace with both, and zooms in a larger one
//
// Exits with 1 if anything differs, or a goal is missed.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { launchChromium, openTab } from './chromium.mjs';
import { CATEGORIES, devToolsCounts } from './devtools.mjs';
import { measureSpeed } from './trace-speed.mjs';

const HELPERS = `
  function busy(ms) { for (const end = performance.now() + ms; performance.now() < end;); }
  function animate(now) {
    document.getElementById('box').style.cssText = 'height: 40px; background: teal; width: ' + now / 5 % 300 + 'px';
    requestAnimationFrame(animate);
  }`;

// `links` is how many callbacks DevTools must trace back to the call that scheduled them.
const WRITTEN = {
  idle: { options: '--for 1s' },
  'long task and click': { options: '--for 2s --at 500ms:long=250ms --at 600ms:click' },
  'at 120 Hz': { options: '--for 2s --hz 120 --at 500ms:long=250ms --at 600ms:click --at 1s:key=a' },
  'just long, just not': { options: '--for 1s --at 100ms:long=40ms --at 300ms:long=50ms --at 500ms:long=51ms' },
  slices: { options: '--for 3s --at 100ms:microtasks=300ms --at 600ms:timeout=300ms --at 1.3s:yield=300ms --at 2s:idle=300ms' },
  worker: { options: '--for 2s --at 100ms:worker=600ms --at 200ms:click' },
  'heavy frames': { options: '--for 2s --at 100ms:heavy-frames=60ms --at 500ms:click --at 1.5s:stop' },
  'ends in a freeze': { options: '--for 2s --at 1s:spin --at 1.2s:click' },
  starved: { options: '--for 3s --at 500ms:starve --at 1s:click --at 2s:stop' },
  'script with links': {
    options: '--for 1s',
    links: 4,
    script: `setTimeout(function late() { busy(120); }, 100); requestAnimationFrame(function draw() {});
      requestIdleCallback(function spare() {}); scheduler.postTask(function posted() { busy(60); });`,
  },
  'flood of messages': {
    options: '--for 2s',
    script: `const { port1, port2 } = new MessageChannel(); port1.onmessage = () => port2.postMessage(0);
      port2.postMessage(0); requestAnimationFrame(animate); setTimeout(() => busy(80), 1500);`,
  },
};

// Four functions of clearly different cost: one forces layouts, and one is called by two others.
const CHECKOUT = `
  function checksum(rounds) { let sum = 0; for (let i = 0; i < rounds; i++) sum = (sum * 31 + i) % 1009; return sum; }
  function saveToDatabase() { for (const end = Date.now() + 240; Date.now() < end;) JSON.parse('[1, 2, 3]'); checksum(1e4); }
  function sortRows() { for (const end = Date.now() + 120; Date.now() < end;) Math.random(); checksum(1e4); }
  function measureRows() {
    for (const end = Date.now() + 60; Date.now() < end;) box.style.width = (box.offsetWidth + 7) % 300 + 'px';
  }
  document.onclick = function checkout() {
    const start = performance.now();
    saveToDatabase(); sortRows(); measureRows();
    performance.measure('checkout', { start });
  };
  outer.animate({ transform: 'translateX(200px)' }, { duration: 1000, iterations: Infinity });`;

const RECORDED = {
  'functions behind a spinner': async (page) => {
    await page.addScriptTag({ content: `${CHECKOUT}\n//# sourceURL=shop.js` });
    await pause(300);
    await page.mouse.click(50, 30);
  },
  'click during a freeze': async (page) => {
    await page.evaluate(`requestAnimationFrame(animate); setTimeout(function crunch() { busy(250); }, 300);
      document.onclick = function count() { busy(70); };
      new Worker(URL.createObjectURL(new Blob(['for (const end = Date.now() + 200; Date.now() < end;);'])));`);
    await pause(400);
    await page.mouse.click(50, 30);
  },
  'compositor keeps going': async (page) => {
    await page.evaluate(`requestAnimationFrame(animate); setInterval(() => busy(120), 300);
      box.animate({ transform: 'translateX(200px)' }, { duration: 1000, iterations: Infinity });`);
    await pause(800);
  },
  typing: async (page) => {
    await page.evaluate(`const field = document.body.appendChild(document.createElement('input'));
      field.focus(); field.onkeydown = () => busy(60);`);
    await page.keyboard.type('hello', { delay: 40 });
  },
  'heavy frames': async (page) => {
    await page.evaluate('animate(0); (function heavy() { busy(35 + Math.random() * 30); requestAnimationFrame(heavy); })()');
    for (let i = 0; i < 4; i++) await page.mouse.click(50, 30, { delay: 30 });
  },
  reload: async (page) => {
    await page.reload();
    await page.evaluate(`${HELPERS}; requestAnimationFrame(animate); setTimeout(() => busy(150), 200);`);
  },
  'to another process': async (page) => {
    await page.evaluate('requestAnimationFrame(animate); setTimeout(() => busy(90), 50);');
    await pause(300);
    await page.goto(`data:text/html,<div id=box></div><script>${encodeURIComponent(HELPERS)};
      requestAnimationFrame(animate); setTimeout(() => busy(150), 200);</script>`);
  },
  'both pages busy at once': async (page) => {
    await page.evaluate('onpagehide = () => busy(200); setInterval(() => busy(60), 100);');
    await page.goto(`data:text/html,<script>${encodeURIComponent(HELPERS)}; busy(120);</script>`);
  },
};

// A program whose functions call built-ins, callbacks and each other.
const REPORT = `
  function parseRows(text) { return text.split('\\n').map((line) => JSON.parse(line)); }
  function sortRows(rows) { for (let i = 0; i < 3; i++) rows.slice().sort((a, b) => a.name.localeCompare(b.name)); }
  function toText(count) { return Array.from({ length: count }, (_, id) => JSON.stringify({ id, name: 'n' + id * 7919 % 1009 })).join('\\n'); }
  setTimeout(function report() { sortRows(parseRows(toText(4e4))); });`;

// Of the durations that looplab and DevTools list.
const sorted = (microseconds) => microseconds.map(Math.round).sort((a, b) => a - b);

// Unlike DevTools, looplab also shows a task that the start or the end of a recording cut. One that
// never ended has no duration in the file.
function withoutCutTasks({ long_tasks: tasks, duration_ms: end }, file) {
  const durations = new Set(JSON.parse(readFileSync(file, 'utf8')).traceEvents.map((event) => event.dur));
  const isUnfinished = (task) => task === tasks.at(-1) && !durations.has(Math.round(task.duration_ms * 1000));
  return tasks.filter((task) => task.start_ms > 0 && task.start_ms + task.duration_ms <= end - 0.01 && !isUnfinished(task));
}

function looplabCounts(args, dropsCutTasks = false) {
  const stats = JSON.parse(execFileSync(looplab, ['run', ...args, '--stats', '-']));
  return {
    longTasks: (dropsCutTasks ? withoutCutTasks(stats, args[0]) : stats.long_tasks)?.map((task) => task.duration_ms * 1000),
    dropped: stats.frames?.dropped,
    interactions: stats.interactions?.filter((each) => each.to_paint_ms !== null).map((each) => each.to_paint_ms * 1000),
    functions: (stats.blocked_by ?? []).map((each) => ({ function: `${each.function}:${each.line ?? 0}`, ms: each.ms })),
  };
}

// Each of DevTools' first three has the same time in looplab, and none has come between them.
function costliestAgree(ours, theirs, doubts) {
  const doubt = (entry) => 0.01 + (doubts[entry?.function] ?? 0);
  return theirs.slice(0, 3).every((their, rank) => their.ms <= doubt(their)
    || (ours.some((our) => our.function === their.function && Math.abs(our.ms - their.ms) <= doubt(their))
      && ours[rank]?.ms <= their.ms + Math.max(...ours.slice(0, rank + 1).map(doubt))));
}

function agree(ours, theirs) {
  if (!Array.isArray(ours)) return ours === theirs;
  return ours.length === theirs.length && sorted(ours).every((time, i) => Math.abs(time - sorted(theirs)[i]) <= 1);
}

// What looplab writes has a sample at each change of function, and leaves no doubt.
async function compare(name, file, { functions, ...ours }) {
  const theirs = await devToolsCounts(file);
  const isWritten = name.startsWith('written');
  const differing = Object.keys(ours).filter((key) => !agree(ours[key], theirs[key]));
  const doubts = isWritten ? {} : theirs.doubts;
  const hasStacks = isWritten ? functions.length > 0 : Boolean(functions); // the demo has none
  const same = differing.length === 0 && (!hasStacks || costliestAgree(functions, theirs.functions, doubts));
  const shown = (key, value) => (Array.isArray(value) && !differing.includes(key) ? value.length : value);
  const counts = Object.keys(ours).map((key) => `${key} ${shown(key, ours[key])}/${shown(key, theirs[key])}`);
  const top = (list) => list.slice(0, 3).map((entry) => `${entry.function} ${entry.ms.toFixed(2)}`).join(' ');
  const margins = theirs.functions.slice(0, 3).map((entry) => (doubts[entry.function] ?? 0).toFixed(2));
  if (hasStacks) counts.push(`${top(functions)} / ${top(theirs.functions)}, within ${margins.join(' ')}`);
  console.log(`${same ? 'same   ' : 'DIFFERS'} ${name}: ${counts.join(', ')}`);
  if (!same) process.exitCode = 1;
  return theirs;
}

const isChosen = (name) => new RegExp(only).test(name);
const chosen = (cases) => Object.entries(cases).filter(([name]) => isChosen(name));

async function checkProfile(folder) {
  const file = path.join(folder, 'report.cpuprofile');
  writeFileSync(path.join(folder, 'report.js'), REPORT);
  execFileSync(process.execPath, ['--cpu-prof', '--cpu-prof-name=report.cpuprofile', 'report.js'], { cwd: folder });
  await compare('recorded, a profile of Node', file, { functions: looplabCounts([file]).functions });
}

async function checkWritten(folder) {
  for (const [name, { options, script, links }] of chosen(WRITTEN)) {
    const file = path.join(folder, `${name}.json`);
    const args = [...options.split(' '), '--trace', file];
    if (script) {
      args.push(path.join(folder, `${name}.js`));
      writeFileSync(args.at(-1), `${HELPERS}\n${script}`);
    }
    await compare(`written, ${name}`, file, { ...looplabCounts(args), ...(links && { links }) });
  }
}

async function checkRecorded(folder, round) {
  const tab = await openTab(await launchChromium());
  try {
    for (const [name, act] of chosen(RECORDED)) {
      const file = path.join(folder, `chromium ${name} ${round}.json`);
      await tab.start(HELPERS);
      await tab.page.tracing.start({ path: file, categories: CATEGORIES });
      await act(tab.page);
      await pause(600);
      await tab.page.evaluate('requestAnimationFrame = busy = () => {}; new Promise((go) => setTimeout(go, 40))');
      await tab.page.tracing.stop();
      const copy = file.replace(/json$/, 'again.json');
      const ours = looplabCounts([file, '--trace', copy], true);
      // A page that is left keeps its long tasks, but not its functions.
      if (name === 'both pages busy at once') delete ours.functions;
      const { measures, screenshots } = await compare(`recorded, ${name}`, file, ours);
      if (name.startsWith('functions')) await compare(`written again, ${name}`, copy, { ...looplabCounts([file]), measures, screenshots });
    }
  } finally {
    await tab.close();
  }
}

const { values: { rounds, keep, only, speed }, positionals: [looplab] } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '1' }, keep: { type: 'string' },
    only: { type: 'string', default: '' }, speed: { type: 'boolean' } },
});
if (!looplab) {
  console.error('usage: node traces.mjs [--rounds N] [--only PATTERN] [--keep FOLDER] [--speed] LOOPLAB');
  process.exit(2);
}
const folder = keep ?? mkdtempSync(path.join(tmpdir(), 'looplab-traces-'));
mkdirSync(folder, { recursive: true });
try {
  if (speed) {
    await measureSpeed(looplab, folder);
  } else {
    console.log('Figures are looplab\'s/DevTools\'.');
    await checkWritten(folder);
    if (isChosen('a profile of Node')) await checkProfile(folder);
    for (let round = 1; round <= Number(rounds); round++) await checkRecorded(folder, round);
  }
} finally {
  if (!keep) rmSync(folder, { recursive: true });
}
