// A real window on an X server of its own: dropped frames, CPU use, and how soon Esc ends a freeze.
// It reads /proc, so it needs Linux.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { figure, folder, isChosen, looplab, output, saved, table, until } from './measure.mjs';
import { openScreen, start } from './screen.mjs';

const ESC_GOAL_MS = 100, ESC_ROUNDS = 5, CPU_SECONDS = 5;
const TICKS_A_SECOND = Number(output('getconf', 'CLK_TCK'));
// A row of pixels through the box that the demo moves in every frame.
const FRAME_BOX = [32, 145, 504];

const screen = await openScreen();
const print = table([46, 40, 18], 'In a window', 'Measured', 'Goal');
const xdotool = (...args) => output('xdotool', ...args).trim();

async function inWindow(args, use) {
  const window = start(looplab, ...args);
  const id = xdotool('search', '--sync', '--onlyvisible', '--name', '^looplab');
  xdotool('windowfocus', id, 'mousemove', '1270', '2');
  await sleep(500);
  await use(window, id);
  await window.close();
}

async function idleMinute(name) {
  await inWindow(['--stats', 'stats.json'], () => sleep(60_000));
  const { presented, dropped, missed } = JSON.parse(readFileSync(path.join(folder, 'stats.json'))).frames;
  print([name, `${presented} frames, ${dropped} dropped, ${missed} missed`, 'none dropped'], dropped === 0);
}

function cpuSeconds(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11).map(Number);
  return (user + system) / TICKS_A_SECOND;
}

const cpuUse = (prepare, goal) => (name) => inWindow([], async ({ pid }, id) => {
  prepare(id);
  await sleep(3000); // until the key's message has gone
  const before = cpuSeconds(pid);
  await sleep(CPU_SECONDS * 1000);
  const percent = (cpuSeconds(pid) - before) / CPU_SECONDS * 100;
  print([name, `${figure(percent)}% of a core`, goal ? `under ${goal}%` : ''], goal && percent < goal);
});

// The time includes starting xdotool, and ends when `sign()` changes.
async function timeEscapes(name, key, sign) {
  const times = [];
  while (times.length < ESC_ROUNDS) {
    xdotool('key', key);
    await sleep(200);
    const frozen = sign();
    await sleep(100 + times.length * 3);
    if (sign() !== frozen) throw new Error(`${name}: the page did not freeze`);
    const began = performance.now(), esc = start('xdotool', 'key', 'Escape');
    await until(() => sign() !== frozen);
    times.push(performance.now() - began);
    await sleep(100);
    await esc.close();
  }
  const worst = times.sort((a, b) => a - b).at(-1);
  print([name, `median ${figure(times[ESC_ROUNDS >> 1])} ms, worst ${figure(worst)} ms`, `under ${ESC_GOAL_MS} ms`],
    worst < ESC_GOAL_MS);
}

const demoFreeze = (key, ...options) => (name) =>
  inWindow(options, () => timeEscapes(name, key, () => screen.row(...FRAME_BOX).toString('hex')));

// Backspace starts the script anew, and its timer logs once the freeze is over.
const scriptFreeze = (freeze, ...options) => (name) => inWindow(
  [...options, saved('freeze.js', `setTimeout(() => console.log('free'), 50); setTimeout(async () => { ${freeze} });`)],
  (window) => timeEscapes(name, 'BackSpace', () => window.text));

const ROWS = {
  'An idle minute': idleMinute,
  'CPU, running': cpuUse(() => {}),
  'CPU, paused': cpuUse(() => xdotool('key', 'space'), 1),
  'CPU, minimised': cpuUse((id) => xdotool('windowunmap', id)),
  'Esc: the 3 s task': demoFreeze('5'),
  'Esc: spin': demoFreeze('l'),
  'Esc: starve': demoFreeze('x'),
  'Esc: sliced microtasks': demoFreeze('m'),
  'Esc: a script\'s endless loop': scriptFreeze('for (;;);'),
  'Esc: a loop that catches everything': scriptFreeze('for (;;) try { for (;;); } catch {}'),
  'Esc: endless awaits': scriptFreeze('for (;;) await null;'),
  'Esc: microtasks that double': scriptFreeze('(function fork() { for (const _ of [1, 2]) Promise.resolve().then(fork); })();'),
  'Esc: a backtracking regular expression': scriptFreeze('/(a+)+$/.test("a".repeat(60) + "!");'),
  'Esc: endless process.nextTick': scriptFreeze('(function tick() { process.nextTick(tick); })();', '--node'),
  'Esc: pbkdf2Sync': scriptFreeze('require("crypto").pbkdf2Sync("a", "b", 5e7, 64, "sha512");', '--node'),
};
for (const [name, measure] of Object.entries(ROWS)) {
  if (isChosen(name)) await measure(name);
}
await screen.close();
