// How much of a script's time is the host's, and how much the interpreter's, by perf's samples.
//
// A sample belongs to the innermost function on its stack that is either QuickJS's or looplab's. So
// the C library, gumbo, the kernel and the runtime's allocator count for whoever called them.
// "With its calls" also gives the host what QuickJS does at its request, such as making a string.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium, openTab, which } from '../peers/chromium.mjs';
import { WORK } from './host-work.mjs';
import { figure, isChosen, looplab, medians, output, saved, table } from './measure.mjs';

const GOAL = 0.5;
if (!which('perf')) throw new Error('this benchmark needs Linux\'s perf');

const functionsIn = (file) => output('nm', '--defined-only', file).match(/(?<= [tT] )\w+/g);
const build = path.dirname(looplab);
const ninja = readFileSync(path.join(build, 'build.ninja'), 'utf8');
const built = (pattern) => path.resolve(build, ninja.match(pattern)[0]);
const interpreters = new Set(functionsIn(built(/\S*libquickjs\.a/)));
const allocators = new Set(functionsIn(built(/\S*engine_heap\.c\.o/)));

function sharesOf(...command) {
  output('perf', 'record', '-q', '-e', 'cpu-clock', '-F', '4000', '--call-graph', 'dwarf,2048', '-o', 'perf.data',
    ...command);
  const all = output('perf', 'script', '-i', 'perf.data', '--no-inline', '-F', 'ip,sym,dso').trim().split(/\n\s*\n/);
  // The start and the end of the process are left out.
  const runsScript = (sample) => sample.includes(' JS_CallInternal');
  const samples = all.slice(all.findIndex(runsScript), all.findLastIndex(runsScript) + 1);
  let own = 0, withCalls = 0;
  for (const sample of samples) {
    const stack = [...sample.matchAll(/^\s*\w+ (\w+)\S* \((.*)\)$/gm)]
      .filter(([, name, file]) => file === looplab && !allocators.has(name)).map(([, name]) => name);
    const host = stack.findIndex((name) => !interpreters.has(name));
    own += host === 0 || stack.length === 0;
    withCalls += stack.length === 0 || (host >= 0 && !stack.slice(0, host).includes('JS_CallInternal'));
  }
  return [own / samples.length, withCalls / samples.length];
}

// Each prints its own time, so that no engine's start is in the ratio.
const sourceOf = ({ body }) => `(async () => {
  const [outer, button, box] = ['outer', 'button', 'box'].map((id) => globalThis.document?.getElementById(id));
  const began = performance.now();
  { ${body} }
  console.log(performance.now() - began);
})();`;

async function inChromium(source) {
  const tab = await openTab(await launchChromium());
  try {
    await sleep(500);
    return await tab.start(`var logged = new Promise((done) => { console.log = done; });${source}`, () => logged);
  } finally {
    await tab.close();
  }
}

const percent = (share) => `${Math.round(100 * share)}%`;
const mean = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;

for (const [family, works] of Object.entries(WORK)) {
  const chosen = Object.entries(works).filter(([name]) => isChosen(`${family}: ${name}`));
  if (chosen.length === 0) continue;
  const print = table([36, 10, 20, 8, 7, 16, 11], family, 'looplab', 'Peer', 'Speed', 'Host', 'With its calls', 'Goal');
  const shares = [];
  for (const [name, work] of chosen) {
    const source = sourceOf(work), file = saved('work.js', source);
    const command = [looplab, 'run', '--clock', 'real', ...work.isNode ? ['--node'] : [], file];
    const [ours, theirs] = await medians(3,
      [() => output(...command), () => (work.isNode ? output(process.execPath, file) : inChromium(source))]);
    shares.push(sharesOf(...command));
    print([name, `${figure(ours)} ms`, `${work.isNode ? 'Node' : 'Chromium'}, ${figure(theirs)} ms`,
      `${(theirs / ours).toFixed(2)}x`, ...shares.at(-1).map(percent)]);
  }
  const [own, withCalls] = [0, 1].map((column) => mean(shares.map((row) => row[column])));
  print(['The mean', '', '', '', percent(own), percent(withCalls), `under ${percent(GOAL)}`], own < GOAL);
}
