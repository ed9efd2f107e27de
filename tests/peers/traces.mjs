// Checks that DevTools' own parser and looplab count the same long tasks, dropped frames and
// interactions, and name the same three costliest functions: in traces that looplab writes, in traces
// recorded in Chromium that looplab reads, and in what it writes of those.
//
//   node traces.mjs [--rounds N] [--only WORD] [--keep FOLDER] LOOPLAB
//   node traces.mjs --speed LOOPLAB      opens a large trace with both, and zooms in a larger one
//
// Exits with 1 if anything differs, or a goal is missed.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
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

function looplabCounts(args) {
  const stats = JSON.parse(execFileSync(looplab, ['run', ...args, '--stats', '-']));
  return {
    longTasks: stats.long_tasks.length,
    dropped: stats.frames.dropped,
    interactions: stats.interactions.filter((interaction) => interaction.to_paint_ms !== null).length,
    functions: stats.blocked_by ?? [],
  };
}

// Both sample, so times agree only within a few samples, and the time that has none. What is shorter than that has no rank.
function costliestAgree(ours, { functions: theirs, unsampled }) {
  const isClose = (a, b) => Math.abs(a - b) <= 5 + 0.1 * b + unsampled;
  return theirs.slice(0, 3).every((their, rank) => their.ms < 10 + unsampled
    || (isClose(ours[rank]?.ms, their.ms) && ours.some((our) => our.function === their.function && isClose(our.ms, their.ms))));
}

async function compare(name, file, { functions, ...ours }) {
  const theirs = await devToolsCounts(file);
  const same = Object.keys(ours).every((key) => ours[key] === theirs[key])
    && (functions.length === 0 ? !name.startsWith('recorded') : costliestAgree(functions, theirs));
  const counts = Object.keys(ours).map((key) => `${key} ${ours[key]}/${theirs[key]}`);
  const top = (list) => list.slice(0, 3).map((entry) => `${entry.function} ${entry.ms.toFixed(0)}`).join(' ');
  if (functions.length > 0) counts.push(`${top(functions)} / ${top(theirs.functions)}`);
  console.log(`${same ? 'same   ' : 'DIFFERS'} ${name}: ${counts.join(', ')}`);
  if (!same) process.exitCode = 1;
  return theirs;
}

const chosen = (cases) => Object.entries(cases).filter(([name]) => name.includes(only));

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
      await tab.page.tracing.stop();
      const copy = file.replace(/json$/, 'again.json');
      const ours = looplabCounts([file, '--trace', copy]);
      const { measures, screenshots } = await compare(`recorded, ${name}`, file, ours);
      if (name.startsWith('functions')) await compare(`written again, ${name}`, copy, { ...ours, measures, screenshots });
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
  console.error('usage: node traces.mjs [--rounds N] [--only WORD] [--keep FOLDER] [--speed] LOOPLAB');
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
    for (let round = 1; round <= Number(rounds); round++) await checkRecorded(folder, round);
  }
} finally {
  if (!keep) rmSync(folder, { recursive: true });
}
