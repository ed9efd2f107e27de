// The web's task sources, and how programs that use them are run in Chromium.
//
// Frames, idle periods, delays and workers race with other tasks, so each of them either starts a
// program or comes well after the rest of it.
import { launchChromium, openTab } from '../chromium.mjs';
import { Writer } from '../generator.mjs';
import language from './language.mjs';

const priority = (w) => `'${w.pick(['user-blocking', 'user-visible', 'background'])}'`;
const controller = (w) => w.some('controller', `new TaskController({ priority: ${priority(w)} })`);
const options = (w) => w.pick([
  () => '{}',
  () => `{ priority: ${priority(w)} }`,
  () => `{ priority: ${priority(w)} }`,
  () => `{ signal: ${controller(w)}.signal }`,
  () => `{ signal: ${controller(w)}.signal, priority: ${priority(w)} }`,
])();
const aborted = (w) => `(error) => { ${w.log('error.name')} }`;
const sleep = 'new Promise((resolve) => setTimeout(resolve))';
const yielding = (w) => `async () => {\n${w.block()}\n${w.pick(['', '', 'await null;', `await ${sleep};`])}
await scheduler.yield();\n${w.block()}\n}`;

const tasks = [
  [10, (w) => `${w.declare('timer')} = setTimeout(${w.callback()});`],
  [2, (w) => {
    const [timer, runs] = [w.declare('timer'), w.declare('runs', '0')];
    return `${timer} = setInterval(() => {\nif (++${runs} === 2) return clearInterval(${timer}), ${w.log()}\n${w.block()}\n});`;
  }],
  [1, (w) => `${w.some('echo', 'echoChannel()')}.${w.pick(['port1', 'port2'])}.close();`],
  [1, (w) => `fetch('data:,').then(${w.callback()});`],
  [1, (w) => `scheduler.postTask(${yielding(w)}, { signal: TaskSignal.any([${controller(w)}.signal], { priority: ${controller(w)}.signal }) }).catch(${aborted(w)});`],
  [2, (w) => `clearTimeout(${w.some('timer')});`],
  [2, (w) => `${sleep}.then(${w.callback()});`],
  [6, (w) => `scheduler.postTask(${w.callback()}, ${options(w)}).then(() => { ${w.log()} }, ${aborted(w)});`],
  [3, (w) => `scheduler.postTask(${yielding(w)}, ${options(w)}).catch(${aborted(w)});`],
  [3, (w) => `(${yielding(w)})().catch(${aborted(w)});`],
  [2, (w) => `${controller(w)}.setPriority(${priority(w)});`],
  [1, (w) => `${controller(w)}.abort();`],
  [1, (w) => `${controller(w)}.signal.addEventListener('abort', ${w.callback()});`],
  [1, (w) => `AbortSignal.timeout(0).onabort = ${w.callback()};`],
  [4, (w) => {
    const channel = w.declare('channel', 'new MessageChannel()');
    return `${channel}.port1.onmessage = ${w.callback()};\n${channel}.port2.postMessage(0);`;
  }],
  [3, (w) => `${w.some('echo', 'echoChannel()')}.port2.postMessage(${w.below(1000)});`],
  [2, (w) => `${w.pick(['setTimeout', 'queueMicrotask'])}(() => {\n${w.block()}\nthrow ${w.below(1000)};\n});`],
  [2, (w) => `${w.declare('failed')} = Promise.reject(${w.below(1000)});`],
  [2, (w) => `${w.some('failed')}?.catch(${w.callback()});`],
  [1, (w) => `reportError(${w.below(1000)});`],
  [1, (w) => `new PerformanceObserver((_, self) => { self.disconnect();\n${w.block()}\n}).observe({ type: 'mark' });
performance.mark('mark');`],
];

const element = (w) => w.pick(['outer', 'button']);
const page = [
  [3, (w) => `postMessage(${w.below(1000)}, '*');`],
  [3, (w) => `${element(w)}.addEventListener('click', (event) => {\n${w.block('event.eventPhase')}
${w.pick(['', '', '', 'event.stopPropagation();', 'event.stopImmediatePropagation();'])}
}, { capture: ${w.chance(30)}, once: true });`],
  [3, (w) => w.pick(['button.click();', `${element(w)}.dispatchEvent(new Event('click', { bubbles: ${w.chance(70)} }));`])],
  [2, (w) => `new MutationObserver((records, self) => { self.disconnect();\n${w.block('records.length')}
}).observe(outer, { attributes: true, subtree: true });`],
  [3, (w) => `${element(w)}.setAttribute('data-step', ${w.below(1000)});`],
];

const HELPERS = `onerror = (message, file, line, column, error) => { log('error', error); return true; };
onunhandledrejection = (event) => { log('unhandled', event.reason.name ?? event.reason); event.preventDefault(); };
onrejectionhandled = (event) => log('handled', event.reason.name ?? event.reason);
onmessage = (event) => log('message', event.data);
const echoChannel = () => {
  const channel = new MessageChannel();
  channel.port1.onmessage = (event) => log('echo', event.data);
  return channel;
};
`;

const openings = [
  [10, (w) => w.block()],
  [2, (w) => `setTimeout(${w.callback()}, 3);`],
  [2, (w) => `requestAnimationFrame(${w.callback()});\nrequestAnimationFrame(${w.callback()});`],
  [1, (w) => `new ResizeObserver((_, self) => { self.disconnect();\n${w.block()}\n}).observe(button);
requestAnimationFrame(${w.callback()});`],
  [1, (w) => `requestIdleCallback(${w.callback()});`],
  [1, (w) => `import('data:text/javascript,//${w.below(1e9)}').then(${w.callback()});`],
  [1, (w) => `fetch('data:,').then((response) => response.text()).then(${w.callback()});`],
  [1, (w) => `requestIdleCallback(() => { ${w.log()} });\n${w.block()}`],
  [1, (w) => `setTimeout(${w.callback()}, 60);\nscheduler.postTask(${w.callback()}, { delay: 30 });\n${w.block()}`],
  [1, (w) => `setTimeout(() => { requestIdleCallback(${w.callback()}); requestAnimationFrame(() => { ${w.log()} }); }, 40);`],
  [2, (w) => `// @click button 40
button.addEventListener('click', ${w.callback()}, { once: true });
outer.addEventListener('click', ${w.callback()}, { once: true, capture: ${w.chance(50)} });`],
  [1, (w) => `// @click button 40
button.addEventListener('click', () => { requestAnimationFrame(${w.callback()});\n${w.block()}\n}, { once: true });`],
  // Timers that fall due during a long task.
  [2, (w) => `setTimeout(${w.callback()}, 4);\nsetTimeout(${w.callback()}, 2);\n${w.block()}
for (const end = performance.now() + 8; performance.now() < end;);`],
].flatMap(([weight, make]) => Array(weight).fill(make));

export function program(seed) {
  const w = new Writer(seed, [...language, ...tasks]);
  const inWorker = w.chance(8);
  if (!inWorker) w.vocabulary.push(...page);
  w.narrow(w.pick([20, 50, 100]));
  const code = inWorker ? w.block() : w.pick(openings)(w);
  const body = `${HELPERS}${w.preamble()}${code}\n`;
  if (!inWorker) return `const log = console.log;\n${body}`;
  const source = `const log = (...values) => postMessage(values);\n${body}`;
  return `var worker = new Worker(URL.createObjectURL(new Blob([\`${source}\`])));
worker.onmessage = (event) => console.log(...event.data);\n`;
}

export const looplabOptions = [];

// Runs in the page. A program gets a fresh body and a task of its own, and is watched until it has
// printed as many lines as expected and then been quiet for a moment.
async function runInPage(source, lineCount) {
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const lines = [];
  let complete;
  const completed = new Promise((done) => (complete = done));
  console.log = (...values) => lines.push(values.map(String).join(' ')) >= lineCount && complete();
  document.body.innerHTML = '<div id="outer"><button id="button"></button></div><div id="box"></div>';
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done, 1)));
  const script = document.createElement('script');
  script.src = URL.createObjectURL(new Blob([`{${source}}`]));
  document.head.replaceChildren(script);
  if (source.includes('// @click')) {
    await pause(40);
    const { x, y } = button.getBoundingClientRect();
    await realClick(x + 2, y + 2);
  }
  let patience;
  await Promise.race([completed, new Promise((done) => (patience = setTimeout(done, 500)))]);
  clearTimeout(patience);
  await pause(10);
  globalThis.worker?.terminate();
  return lines.map((line) => `${line}\n`).join('');
}

// Gives run(source, lineCount, afresh), which returns what the real engine prints, and close().
export async function openPeer() {
  const tab = await openTab(await launchChromium());
  await tab.page.exposeFunction('realClick', (x, y) => tab.page.mouse.click(x, y));
  let used = Infinity;
  return {
    name: await tab.page.browser().version(),
    async run(source, lineCount, afresh) {
      if (afresh || used++ >= 100) {
        await tab.start('');
        used = 0;
      }
      return tab.page.evaluate(runInPage, source, lineCount);
    },
    close: () => tab.close(),
  };
}
