// Does the same work in every way, beside an animation, in Chromium and in looplab's demo.
//
//   node cures.mjs [--rounds N] [--work MS/SLICE]... [--way NAME]... LOOPLAB
//
// Chromium's figures are medians, and want an idle machine. Exits with 1 if a time is over 10% off,
// or a count of frames over 10% and over 2.
import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { launchChromium, openTab } from './chromium.mjs';

const { values: options, positionals: [looplab] } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '3' },
    work: { type: 'string', multiple: true, default: ['600/5', '200/1', '600/12', '600/20', '600/50', '1500/5'] },
    way: { type: 'string', multiple: true,
      default: ['long', 'microtasks', 'timeout', 'message', 'yield', 'background', 'idle', 'worker'] },
  },
});

// Runs in the page. The work lasts from the start of its first slice to the end of its last.
async function measure({ way, amount, slice }) {
  function spin(ms) { for (const end = performance.now() + ms; performance.now() < end;); }
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  const ask = (port, to, message) => new Promise((done) => { port.onmessage = done; to.postMessage(message); });
  const { port1, port2 } = new MessageChannel();
  const pauses = {
    microtasks: () => null,
    timeout: () => sleep(0),
    message: () => ask(port1, port2, 0),
    yield: () => scheduler.yield(),
    background: () => scheduler.postTask(() => {}, { priority: 'background' }),
    idle: () => new Promise((done) => requestIdleCallback(done)),
  };
  const worker = way === 'worker' &&
    new Worker(URL.createObjectURL(new Blob([`${spin}; onmessage = ({ data }) => postMessage(spin(data))`])));
  async function work() {
    if (worker) return ask(worker, worker, amount);
    for (let left = amount; left > 0; left -= slice) {
      if (way === 'long') return spin(amount);
      if (left < amount) await pauses[way]();
      spin(Math.min(slice, left));
    }
  }

  let frames = 0, last = 0, gap = 0;
  (function animate() {
    const now = performance.now();
    gap = Math.max(gap, now - last);
    last = now;
    document.getElementById('box').style.transform = `translateX(${frames++}px)`;
    requestAnimationFrame(animate);
  })();
  await sleep(200);
  const start = performance.now(), before = frames;
  gap = 0;
  await work();
  const result = { took_ms: performance.now() - start, frames: frames - before };
  await new Promise(requestAnimationFrame);
  return { ...result, longest_gap_ms: gap };
}

async function inChromium(tab, job) {
  const runs = [];
  while (runs.length < Number(options.rounds)) runs.push(await tab.start('', measure, job));
  const median = (key) => runs.map((run) => run[key]).sort((a, b) => a - b)[runs.length >> 1];
  return Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(key)]));
}

function inLooplab({ way, amount, slice }) {
  const args = ['run', '--at', `0ms:slice=${slice}ms`, '--at', `200ms:${way}=${amount}ms`, '--stats', '-'];
  return JSON.parse(execFileSync(looplab, args)).work[0];
}

const browser = await launchChromium(), tab = await openTab(browser);
console.log(`${await browser.version()}. Each pair is Chromium's figure, then looplab's.\n`);
console.log('Work/slice  Way          Finished, ms        Frames   Longest gap, ms');
try {
  const seen = new Set();
  for (const [amount, slice] of options.work.map((work) => work.split('/').map(Number))) {
    for (const way of options.way) {
      const work = way === 'long' || way === 'worker' ? `${amount}` : `${amount}/${slice}`;
      if (seen.has(work + way)) continue;
      seen.add(work + way);
      const theirs = await inChromium(tab, { way, amount, slice }), ours = inLooplab({ way, amount, slice });
      const near = (key, least) => Math.abs(ours[key] - theirs[key]) <= Math.max(theirs[key] / 10, least);
      const agrees = near('took_ms', 0) && near('frames', 2);
      const pairs = ['took_ms', 'frames', 'longest_gap_ms']
        .map((key) => [theirs, ours].map((side) => side[key].toFixed().padStart(6)).join(''));
      console.log(`${work.padEnd(12)}${way.padEnd(12)}${pairs.join('   ')}   ${agrees ? 'agrees' : 'DIFFERS'}`);
      if (!agrees) process.exitCode = 1;
    }
  }
} finally {
  await tab.close();
}
