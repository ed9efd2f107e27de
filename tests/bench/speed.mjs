// The loop's own work, beside libuv, Node and Chromium: the same work, on the real clock, with
// looplab's recording on.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromiumCommand, launchChromium, openTab } from '../peers/chromium.mjs';
import {
  figure, folder, isChosen, looplab, medians, output, program, saved, script, table, timed, until,
} from './measure.mjs';
import { HEIGHT, WIDTH, openScreen, start } from './screen.mjs';

const REAL = ['run', '--clock', 'real'];
const source = (name) => readFileSync(script(name), 'utf8');

// Each of these makes a run, which gives one figure.
const inC = (loop, work) => () => output(program(loop), work);
const byBrowserRules = (name) => () => output(looplab, ...REAL, script(name));
const byNodeRules = (name) => () => output(looplab, ...REAL, '--node', script(name));
const inNode = (name) => () => output(process.execPath, script(name));
const inQuickJS = (name) => () => output(program('quickjs'), source(name));

// The page waits for its own line, so that nothing polls it meanwhile.
const inChromium = (name, options) => async () => {
  const tab = await openTab(await launchChromium(options));
  try {
    await sleep(500);
    return await tab.start(`var logged = new Promise((done) => { console.log = done; });${source(name)}`, () => logged);
  } finally {
    await tab.close();
  }
};

const inWindow = (name) => async () => {
  const window = start(looplab, script(name));
  const line = await until(() => window.text, 500);
  await window.close();
  return line;
};

// From starting the program until the colour that its page's script sets is on the screen.
const PAGE_COLOUR = 0x12ab34, IN_THE_PAGE = [300, 300];
const PAINT = `document.body.style.background = '#${PAGE_COLOUR.toString(16)}'`;
const firstFrame = (...command) => async () => {
  const shows = () => screen.colour(...IN_THE_PAGE) === PAGE_COLOUR;
  await until(() => !shows());
  const began = performance.now(), window = start(...command);
  await until(shows);
  const took = performance.now() - began;
  await window.close();
  await sleep(200);
  return took;
};
// Its profile is kept from one round to the next, so the median is that of a warm start.
const chromiumApp = [...chromiumCommand(), `--user-data-dir=${path.join(folder, 'profile')}`,
  `--window-size=${WIDTH},${HEIGHT}`, '--window-position=0,0',
  `--app=file://${saved('paint.html', `<body><script>${PAINT}</script>`)}`];

// The whole process. Each timer has one of 37 delays, of up to 36 ms.
const mixedTimers = (count) => {
  const file = saved(`mixed-${count}.js`, `const COUNT = ${count};\n${source('mixed-timers')}`);
  return [['Node\'s', '--node'], ['browser\'s']].map(([rules, ...options]) => [
    `${figure(count)} mixed timers, ${rules} rules`, 'ms', 7, () => timed(looplab, ...REAL, ...options, file),
    ['Node', () => timed(process.execPath, file), 2]]);
};

// From saving a script until the steps view shows its first step. That is when every pixel that
// tells this step from the first of another script, on every eighth row, has its final colour.
async function saveToFirstStep() {
  const picture = () => Buffer.concat(Array.from({ length: HEIGHT / 8 }, (_, i) => screen.row(0, i * 8, WIDTH)));
  const settled = async (text) => {
    saved('edited.js', text);
    await sleep(1500);
    return picture();
  };
  const window = start(looplab, '--view', 'steps', saved('edited.js', ''));
  await sleep(1000);
  const wanted = await settled(source('short')), other = await settled('console.log(1);');
  const telling = [...wanted.keys()].filter((i) => wanted[i] !== other[i]);
  if (telling.length === 0) throw new Error('the two scripts look the same');
  const began = performance.now();
  saved('edited.js', source('short'));
  await until(() => {
    const now = picture();
    return telling.every((i) => now[i] === wanted[i]);
  }, 2);
  const took = performance.now() - began;
  await window.close();
  return took;
}

// A peer is its name, its run, and how many times faster looplab should be, if there is a goal.
const ROWS = [
  ['C: set and fire a million timers', 'ns', 5, inC('looplab', 'timers'), ['libuv', inC('libuv', 'timers'), 2]],
  ['C: one turn with one task', 'ns', 7, inC('looplab', 'turns'),
    ['libuv, an idle handle', inC('libuv', 'turns'), 4], ['libuv, uv_async_send', inC('libuv', 'posts')]],
  ['100,000 timers, Node\'s rules', 'ns', 9, byNodeRules('timers'), ['Node', inNode('timers'), 2]],
  ['100,000 timers, browser\'s rules', 'ns', 3, byBrowserRules('timers'),
    ['Node', inNode('timers'), 2], ['Chromium', inChromium('timers')]],
  ...[10_000, 400_000, 1_000_000].flatMap(mixedTimers),
  ['setImmediate chain', 'ns', 9, byNodeRules('immediates'), ['Node', inNode('immediates'), 5]],
  ['MessageChannel chain, Node\'s rules', 'ns', 9, byNodeRules('messages'), ['Node', inNode('messages'), 4]],
  ['MessageChannel chain, browser\'s rules', 'ns', 9, byBrowserRules('messages'), ['Node', inNode('messages'), 4]],
  ['postTask chain', 'ns', 3, byBrowserRules('post-task'), ['Chromium', inChromium('post-task'), 4]],
  ['Promise chain', 'ns', 7, byBrowserRules('promises'),
    ['bare QuickJS', inQuickJS('promises'), 1 / 1.2], ['V8, in Node', inNode('promises')]],
  ['Start to the end of a short script', 'ms', 21, () => timed(looplab, ...REAL, '--node', script('short')),
    ['Node', () => timed(process.execPath, script('short')), 8]],
  ['Start to the first frame in a window', 'ms', 5, firstFrame(looplab, saved('paint.js', PAINT)),
    ['Chromium', firstFrame(...chromiumApp), 3]],
  ['Vsync to the rAF callback, p99', 'ms', 3, inWindow('vsync'),
    ['Chromium', inChromium('vsync', { headless: false }), 2]],
];

const screen = await openScreen();
console.log(`Node ${process.version}; ${output(chromiumCommand()[0], '--version').trim()}`);
console.log('A turn of libuv also polls for I/O. One of looplab also times and records its task.');
const print = table([42, 11, 25, 11, 9, 8], 'Work', 'looplab', 'Peer', '', 'Faster', 'Goal');
for (const [work, unit, rounds, run, ...peers] of ROWS.filter(([name]) => isChosen(name))) {
  const [ours, ...theirs] = await medians(rounds, [run, ...peers.map(([, peerRun]) => peerRun)]);
  peers.forEach(([peer, , goal], i) => print(
    [i ? '' : work, i ? '' : `${figure(ours)} ${unit}`, peer, `${figure(theirs[i])} ${unit}`,
      `${(theirs[i] / ours).toFixed(2)}x`, goal ? `${figure(goal)}x` : ''],
    goal && theirs[i] / ours >= goal));
}
const SAVE = 'From a saved script to its first step', SAVE_GOAL = 100;
if (isChosen(SAVE)) {
  const [took] = await medians(3, [saveToFirstStep]);
  print([SAVE, `${figure(took)} ms`, '', '', '', `${SAVE_GOAL} ms`], took <= SAVE_GOAL);
}
await screen.close();
