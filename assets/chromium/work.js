// The work that looplab's keys inject. It runs in a world of its own beside the page's scripts: on
// their thread and in their queues, but with globals that the page cannot have replaced.

// Also runs in the worker.
function makeBusy(id, send) {
  const REPORT_MS = 12;
  let reportedAt = 0;
  let done = 0;
  const tell = (type, more) => {
    reportedAt = performance.now();
    send(JSON.stringify({ type, id, done, at: performance.timeOrigin + reportedAt, ...more }));
    done = 0;
  };
  function busy(ms) {
    let now = performance.now();
    for (const end = now + ms; now < end;) {
      const before = now;
      // Arithmetic between the readings, so that a profile finds this function and not the clock.
      for (let i = 0; i < 2000; i++) busy.sum = (busy.sum * 31 + i) | 0;
      now = performance.now();
      done += Math.min(now, end) - before;
      if (now - reportedAt > 2 * REPORT_MS) tell('work-progress');
    }
  }
  busy.sum = 0;
  // A long piece gets a bar of its own at once. Short ones only show that the thread is alive.
  function beginTask(ms) {
    if (ms > REPORT_MS) tell('work-task', { ms });
    else if (performance.now() - reportedAt > REPORT_MS) tell('work-task');
  }
  return { busy, tell, beginTask };
}

const channel = new MessageChannel();
const waitingForMessage = [];
channel.port1.onmessage = function work() { waitingForMessage.shift()(); };

const pauses = {
  timeout: () => new Promise((go) => setTimeout(go, 0)),
  message: () => new Promise((go) => { waitingForMessage.push(go); channel.port2.postMessage(0); }),
  yield: () => scheduler.yield(),
  background: () => scheduler.postTask(function work() {}, { priority: 'background' }),
  idle: () => new Promise((go) => requestIdleCallback(go)),
};

let stoppedUpTo = 0; // an id
let worker;
const waitingForWorker = [];

function runInWorker(id, amount) {
  if (!worker) {
    const source = `${makeBusy}
onmessage = ({ data: { id, amount } }) => {
  const { busy, tell } = makeBusy(id, globalThis.looplabSend ?? (() => {}));
  tell('work-start');
  busy(amount);
  tell('work-progress');
  postMessage('done');
};
//# sourceURL=looplab:work`;
    worker = new Worker(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })), { name: 'looplab' });
    worker.onmessage = () => waitingForWorker.shift().resolve();
    worker.onerror = () => {
      worker = undefined;
      for (const { reject } of waitingForWorker.splice(0)) reject(new Error('the page allows no worker'));
    };
  }
  worker.postMessage({ id, amount });
  return new Promise((resolve, reject) => waitingForWorker.push({ resolve, reject }));
}

async function runWork(id, way, amount, slice, { busy, tell, beginTask }) {
  const goesOn = () => id > stoppedUpTo;
  if (way === 'worker') return runInWorker(id, amount);
  tell('work-start');
  if (way === 'long' || way === 'spin') {
    busy(amount ?? Infinity);
  } else if (way === 'starve') {
    await new Promise(function starve() { busy(0.01); queueMicrotask(starve); });
  } else if (way === 'heavy-frames') {
    await new Promise(() => requestAnimationFrame(function frame() {
      if (!goesOn()) return;
      requestAnimationFrame(frame);
      beginTask(amount);
      busy(amount);
    }));
  } else {
    for (let left = amount; left > 0 && goesOn(); left -= slice) {
      if (way !== 'microtasks') beginTask(Math.min(slice, left));
      busy(Math.min(slice, left));
      if (left > slice) await pauses[way]?.();
    }
  }
}

// `amount` is null for work without end.
async function injectWork(id, way, amount, slice) {
  const tools = makeBusy(id, looplabSend);
  await pauses.message(); // to be a task like the page's own, and not the debugger's
  if (id <= stoppedUpTo) return;
  try {
    await runWork(id, way, amount, slice, tools);
    tools.tell('work-end');
  } catch (error) {
    tools.tell('work-end', { failure: error.message });
  }
}

function stopWork(upTo) {
  stoppedUpTo = upTo;
  worker?.terminate();
  worker = undefined;
  waitingForWorker.length = 0;
}
//# sourceURL=looplab:work
