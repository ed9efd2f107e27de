// For scale.mjs: each API's usual count, and the body of an async function that uses it N times.
const times = (statement) => `for (let i = 0; i < N; i++) { ${statement} }`;
const FRAME = 'await new Promise(requestAnimationFrame);';
const ROWS = times('box.append(Object.assign(document.createElement("div"), { textContent: "row " + i }));');

export const WEB_APIS = {
  setTimeout: [10_000, times('setTimeout(() => {}, i % 1000);')],
  clearTimeout: [10_000, `const ids = []; ${times('ids.push(setTimeout(() => {}, i));')} ids.forEach(clearTimeout);`],
  queueMicrotask: [10_000, times('queueMicrotask(() => {});')],
  requestAnimationFrame: [1000, times(FRAME)],
  requestIdleCallback: [10_000, times('requestIdleCallback(() => {}, { timeout: 100 });')],
  'postTask and setPriority': [10_000, `const controller = new TaskController(), { signal } = controller;
    ${times('scheduler.postTask(() => {}, { signal });')} controller.setPriority('background');`],
  'scheduler.yield': [10_000, times('await scheduler.yield();')],
  'messages to a Worker': [1000, `
    const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = ({ data }) => postMessage(data)'])));
    ${times('await new Promise((done) => { worker.onmessage = done; worker.postMessage(i); });')} worker.terminate();`],
  structuredClone: [10_000, 'structuredClone(Array.from({ length: N }, (_, i) => ({ i, name: "row " + i })));'],
  'listeners on one target': [1000, `${times('button.addEventListener("click", () => {});')} button.click();`],
  'elements, laid out': [1000, `${ROWS} box.offsetHeight; ${FRAME}`],
  'elements, found and removed': [1000, `${ROWS} document.querySelectorAll('#box div').forEach((row) => row.remove());`],
  innerHTML: [1000, `box.innerHTML = '<p class="row">some <b>text</b></p>'.repeat(N); box.offsetHeight;`],
  'forced layouts': [1000, times('box.style.width = i % 300 + "px"; box.offsetWidth;')],
  MutationObserver: [1000, `new MutationObserver(() => {}).observe(box, { childList: true }); ${ROWS}`],
  'marks and measures': [1000, times('performance.mark("m" + i); performance.measure("all", "m" + i);')],
  'marks, found and cleared by name': [1000, `${times('performance.mark("m" + i); performance.getEntriesByName("m" + i);')}
    ${times('performance.clearMarks("m" + i);')}`],
  'querySelector by id': [1000, `${times('box.append(Object.assign(document.createElement("p"), { id: "p" + i }));')}
    ${times('document.querySelector("#p" + i);')}`],
  'the options of a select': [1000, `const select = document.createElement('select');
    ${times('select.append(document.createElement("option"));')} ${times('select.options[i].value = i;')}`],
  'console.log': [10_000, times('console.log("row", { i });')],
};

export const NODE_APIS = {
  'Node\'s setTimeout': [10_000, times('setTimeout(() => {}, i % 1000);')],
  'process.nextTick': [10_000, times('process.nextTick(() => {});')],
  setImmediate: [10_000, times('setImmediate(() => {});')],
  EventEmitter: [10_000, `const emitter = new (require('events'))();
    ${times('emitter.once("row", () => {}); emitter.emit("row");')}`],
  'fs.readFile': [100, times('require("fs").readFile(__filename, () => {});')],
  'chunks through a stream': [1000, `const { Readable, PassThrough } = require('stream');
    for await (const chunk of Readable.from(Array(N).fill('row')).pipe(new PassThrough()));`],
};
