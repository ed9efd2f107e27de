// Drawing, exports and the script APIs, each at a usual size and at ten times that.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { figure, isChosen, looplab, medians, output, program, saved, table, timed } from './measure.mjs';
import { NODE_APIS, WEB_APIS } from './apis.mjs';

const FRAME_GOAL_MS = 4;
// Ten times the job may take this many times as long: a larger heap misses the caches more.
const GROWTH_GOAL = 15;

const run = (...args) => timed(looplab, 'run', ...args);
const ms = (value) => `${figure(value)} ms`;
const chosen = (rows) => Object.entries(rows).filter(([name]) => isChosen(name));

// ---- Frames

// So many tasks in ten seconds, which is the least that a million take on the virtual clock.
const tasks = (count) => saved(`tasks-${count}.js`, `
  const beats = Math.min(${count}, 1000);
  for (let beat = 0; beat < beats; beat++) {
    setTimeout(() => { for (let i = 1; i < ${count} / beats; i++) setTimeout(() => {}); }, 1 + beat * 10_000 / beats);
  }`);
const steps = (count) => saved(`steps-${count}.js`,
  `for (let i = 0; i < ${count}; i++) setTimeout(() => Promise.resolve(i).then(console.log), i);`);

// Forty functions, which call one another five deep in every frame.
const calls = saved('calls.js', `${Array.from({ length: 40 }, (_, i) => `function f${i}() {
    for (const end = performance.now() + 0.5; performance.now() < end;);
    ${i % 5 < 4 ? `f${i + 1}();` : ''} }`).join('\n')}
  requestAnimationFrame(function frame() { f0(); f5(); f10(); f15(); f20(); f25(); f30(); f35(); requestAnimationFrame(frame); });`);
const lines = (count) => saved(`lines-${count}.js`,
  Array.from({ length: count }, (_, i) => `function f${i}(a) { return a.map((x) => x + ${i}).join('-'); } // ${i}`).join('\n'));

const FULL_HD = [1920, 1080];
const FRAMES = {
  'Frame: live': [...FULL_HD, 'demo', 5, 'timeout', 'long=250ms', 'click'],
  'Frame: live, a minute shown': [...FULL_HD, 'demo', 60, 'heavy-frames=25ms', 'span=0s..60s'],
  'Frame: live, a hundred tasks': [...FULL_HD, tasks(100), 11, 'span=0s..11s'],
  'Frame: live, a million tasks': [...FULL_HD, tasks(1e6), 11, 'span=0s..11s'],
  'Frame: live, a flame chart': [...FULL_HD, calls, 3, 'span=2.8s..3s'],
  'Frame: a flame chart alone, 3 s': [...FULL_HD, calls, 3, 'panel=timeline', 'span=0s..3s'],
  'Frame: loop': [...FULL_HD, 'demo', 2, 'view=loop', 'yield=10s'],
  'Frame: loop, starved': [...FULL_HD, 'demo', 1, 'view=loop', 'starve', 'click'],
  'Frame: a key in 2,000 lines': [...FULL_HD, lines(2000), 1, 'edit'],
  'Frame: the same, beside the loop': [...FULL_HD, lines(2000), 1, 'view=loop', 'edit'],
  'Frame: compare': [...FULL_HD, 'demo', 0, 'view=compare'],
  'Frame: compare, ten times the work': [...FULL_HD, 'demo', 0, 'work=6s', 'view=compare'],
  'Frame: steps, 10 timers': [...FULL_HD, steps(10), 0, 'view=steps', 'step=end'],
  'Frame: steps, 100 timers': [...FULL_HD, steps(100), 0, 'view=steps', 'step=end'],
  'Frame: server, 200 clients': [...FULL_HD, 'demo', 0, 'clients=200'],
  'Frame: server, 2,000 clients': [...FULL_HD, 'demo', 0, 'clients=2000'],
};

const printFrame = table([40, 12, 8, 16, 12, 12], 'At 1920x1080', 'Tasks', 'Shapes', 'Painted whole', 'Next frame', 'Goal');
for (const [name, args] of chosen(FRAMES)) {
  const { tasks: count, items, whole, next } = JSON.parse(output(program('drawing'), ...args.map(String)));
  printFrame([name, args[3] ? count.toLocaleString('en-US') : '', String(items), ms(whole), ms(next), `under ${FRAME_GOAL_MS} ms`],
    whole < FRAME_GOAL_MS);
}

// ---- Whole runs, from start to exit. `times` is 1 or 10.

const busyFor = (seconds) => ['--for', `${seconds}s`, '--at', '0ms:heavy-frames=5ms', '--at', '200ms:timeout',
  '--at', '300ms:click'];
const sizeOf = (times) => ['--scale', times > 1 ? '3' : '1'];
const EXPORTS = {
  'PNG: 1280x720, then 4K': (times) => [...busyFor(2), ...sizeOf(times), '--shot', 'a.png'],
  'SVG: 6 s shown': (times) => [...busyFor(6 * times), '--shot', 'a.svg'],
  'MP4: 1 s': (times) => [...busyFor(times), '--video', 'a.mp4'],
  'GIF: 1 s': (times) => [...busyFor(times), '--video', 'a.gif'],
  'Trace, written: 6 s': (times) => [...busyFor(6 * times), '--trace', 'a.json'],
  'Trace, read: 6 s': (times) => {
    run(...busyFor(6 * times), '--trace', `${times}.json`);
    return [`${times}.json`, '--stats', '-'];
  },
  'Statistics: 60 s': (times) => [...busyFor(60 * times), '--stats', '-'],
  'Compare view, PNG: 600 ms of work': (times) =>
    ['--at', `0ms:work=${600 * times}ms`, '--view', 'compare', '--shot', 'a.png'],
  'Server view, PNG: 200 clients': (times) => ['--at', `0ms:clients=${200 * times}`, '--shot', 'a.png'],
  'Step view, PNG: 10 timers': (times) => [steps(10 * times), '--view', 'steps', '--shot', 'a.png'],
  'Steps, as Markdown: 10 timers': (times) => [steps(10 * times), '--steps', '-'],
};

const scripts = (apis, ...options) => Object.fromEntries(Object.entries(apis).map(([name, [count, body]]) => [
  `Script: ${name}, ${figure(count)}`,
  (times) => [...options, saved(`api-${times}.js`, `const N = ${count * times}; (async () => { ${body} })();`)]]));

const printRun = table([50, 12, 12, 9, 12], 'Start to exit', 'Usual', 'Ten times', 'Growth', 'Goal');
for (const [name, argsFor] of chosen({ ...EXPORTS, ...scripts(WEB_APIS), ...scripts(NODE_APIS, '--node') })) {
  const [usual, large] = await medians(3, [1, 10].map(argsFor).map((args) => () => run(...args)));
  printRun([name, ms(usual), ms(large), `${figure(large / usual)}x`, `under ${GROWTH_GOAL}x`],
    large / usual < GROWTH_GOAL);
}

// ---- A long run

// Linux keeps the highest use of memory in /proc, for as long as the process lives.
async function timeAndMemory(minutes) {
  const began = performance.now(), child = spawn(looplab, ['run', '--for', `${minutes}m`], { stdio: 'ignore' });
  let kilobytes = 0;
  const watch = setInterval(() => {
    kilobytes = Number(readFileSync(`/proc/${child.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)?.[1] ?? kilobytes);
  }, 10);
  const [status] = await once(child, 'exit');
  clearInterval(watch);
  if (status !== 0) throw new Error(`the demo ended with status ${status}`);
  return [(performance.now() - began) / 1000, kilobytes / 1024];
}

const printLong = table([40, 12, 12, 24], 'On the virtual clock', 'Time', 'Memory', 'Goal');
for (const [name, minutes] of chosen({ 'The demo for an hour': 60, 'The demo for three hours': 180 })) {
  const [seconds, megabytes] = await timeAndMemory(minutes);
  printLong([name, `${figure(seconds)} s`, `${figure(megabytes)} MB`, '20 s an hour, 100 MB'],
    seconds < minutes / 3 && megabytes < 100);
}
