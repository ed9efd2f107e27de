// A real page in a real window: what looplab adds to Chromium's own times. It needs Linux.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromiumCommand } from '../peers/chromium.mjs';
import { figure, folder, isChosen, looplab, medians, output, table, until } from './measure.mjs';
import { openScreen, start } from './screen.mjs';

const ROUNDS = 7;
const MINUTES = Number(process.env.BENCH_MINUTES ?? 10);
const IN_PAGE = [200, 200];
const GREEN = 0x00c000;

// Each page can `tell` the benchmark a number.
const PAGES = {
  still: 'requestAnimationFrame(() => requestAnimationFrame(() => tell(0)));',
  // Text gives the encoder some work, and every frame has another grey.
  moving: `document.body.innerHTML = '<p style="margin-top: 50vh">' + 'The quick brown fox. '.repeat(200);
    let count = 0;
    (function frame() { paint('hsl(0 0% ' + (30 + count++ % 8 * 8) + '%)'); requestAnimationFrame(frame); })();`,
  button: "let count = 0; onpointerdown = () => paint(count++ % 2 ? 'black' : 'white');",
  computation: `function compute() {
      const rows = Array.from({ length: 1e5 }, (_, i) => ({ id: i, name: 'row ' + i * 7919 % 10007 }));
      rows.sort((a, b) => (a.name < b.name ? -1 : 1));
      let sum = JSON.stringify(rows).length;
      for (let i = 0; i < 3e7; i++) sum = (sum * 31 + i) | 0;
      return sum;
    }
    const times = [];
    setTimeout(function round() {
      const began = performance.now();
      compute();
      if (times.push(performance.now() - began) < 9) setTimeout(round, 100);
      else tell(times.sort((a, b) => a - b)[4]);
    }, 1500);`,
};

const told = new EventEmitter();
const server = createServer((request, response) => {
  const [, name, value] = request.url.split('/');
  if (name === 'tell') told.emit('number', Number(value));
  response.writeHead(200, { 'content-type': 'text/html' }).end(`<!doctype html><body><script>
    const paint = (colour) => { document.documentElement.style.background = colour; };
    const tell = (number) => fetch('/tell/' + number);
    paint('#00c000');
    ${PAGES[name] ?? ''}</script>`);
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const address = (name) => `http://127.0.0.1:${server.address().port}/${name}`;

const screen = await openScreen();
const print = table([30, 52, 24], 'Real Chromium', 'Measured', 'Goal');
const colour = () => screen.colour(...IN_PAGE);
const isNear = (a, b) => [0, 8, 16].every((shift) => Math.abs((a >> shift & 255) - (b >> shift & 255)) < 6);

async function inWindow(page, use) {
  const window = start(looplab, address(page));
  const result = await use(window);
  await window.close();
  await sleep(300);
  return result;
}

async function takeInput() {
  output('xdotool', 'search', '--sync', '--onlyvisible', '--name', '^looplab', 'windowfocus', '%1',
    'mousemove', ...IN_PAGE.map(String));
  await sleep(3000);
}

// The browser alone, with nothing attached. Gives what the page tells, and how soon.
async function unobserved(page) {
  const [file, ...args] = chromiumCommand().filter((word) => word !== '--disable-gpu');
  const home = mkdtempSync(path.join(folder, 'chromium-'));
  const began = performance.now();
  const browser = spawn(file, [...args, '--headless', `--user-data-dir=${home}`, '--remote-debugging-pipe',
    '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup', address(page)],
  { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'], env: { ...process.env, TMPDIR: home } });
  const [number] = await once(told, 'number');
  const took = performance.now() - began;
  browser.kill('SIGKILL'); // its other processes follow
  await sleep(300);
  return { number, took };
}

const pictureRate = (name) => inWindow('moving', async () => {
  await takeInput();
  let pictures = 0;
  for (let last = colour(), end = performance.now() + 5000; performance.now() < end; await sleep(2)) {
    const seen = colour();
    pictures += !isNear(seen, last);
    last = seen;
  }
  print([name, `${figure(pictures / 5)} a second`, '55 or more'], pictures / 5 >= 55);
});

// From starting xdotool to a change on the screen.
async function timeResponses(name, goal, words, prepare = () => {}) {
  await takeInput();
  const times = [];
  while (times.length < ROUNDS) {
    await prepare();
    await sleep(500 + times.length * 3);
    const [before, began, input] = [colour(), performance.now(), start('xdotool', ...words)];
    await until(() => !isNear(colour(), before));
    times.push(performance.now() - began);
    await sleep(200);
    await input.close();
  }
  const median = times.sort((a, b) => a - b)[ROUNDS >> 1];
  print([name, `median ${figure(median)} ms, worst ${figure(times.at(-1))} ms`, `within ${goal} ms`], median <= goal);
}

async function computation(name) {
  const [ours, theirs] = await medians(5, [
    () => inWindow('computation', async () => (await once(told, 'number'))[0]),
    async () => (await unobserved('computation')).number,
  ]);
  print([name, `${figure(ours)} ms, against ${figure(theirs)} ms unobserved: ${figure((ours / theirs - 1) * 100)}%`,
    'at most 5% slower'], ours <= theirs * 1.05);
}

async function firstPicture(name) {
  const [ours, theirs] = await medians(ROUNDS, [
    () => inWindow('still', async () => {
      const began = performance.now();
      await until(() => isNear(colour(), GREEN), 4);
      return performance.now() - began;
    }),
    async () => (await unobserved('still')).took,
  ]);
  print([name, `${figure(ours)} ms, against ${figure(theirs)} ms alone: ${figure(ours / theirs)} times`,
    'within 1.3 times'], ours <= theirs * 1.3);
}

// Of a process and all below it, with shared pages counted once.
function megabytes(pid) {
  try {
    const children = readdirSync(`/proc/${pid}/task`)
      .flatMap((task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' ').filter(Boolean));
    const own = Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1024;
    return children.reduce((sum, child) => sum + megabytes(child), own);
  } catch {
    return 0; // it has just ended
  }
}

// A trace grows until it is dropped, so the peaks are compared.
const memory = (name) => inWindow('moving', async ({ pid }) => {
  const peaks = [0, 0];
  for (let second = 0; second < MINUTES * 60; second += 2) {
    await sleep(2000);
    const half = Number(second >= MINUTES * 30);
    peaks[half] = Math.max(peaks[half], megabytes(pid));
  }
  print([name, `${peaks.map(figure).join(' MB, then ')} MB at most, in each half of ${MINUTES} min`, 'within 5%'],
    peaks[0] > 0 && peaks[1] <= peaks[0] * 1.05);
});

const ROWS = {
  'The picture\'s rate': pictureRate,
  'A click, to the screen': (name) => inWindow('button', () => timeResponses(name, 50, ['click', '1'])),
  'Esc, to the screen': (name) => inWindow('moving',
    () => timeResponses(name, 100, ['key', 'Escape'], () => output('xdotool', 'key', 'l'))),
  'A fixed computation': computation,
  'Start, to the first picture': firstPicture,
  'Memory, with the browser\'s': memory,
};
for (const [name, measure] of Object.entries(ROWS)) {
  if (isChosen(name)) await measure(name);
}
server.close().closeAllConnections();
await screen.close();
