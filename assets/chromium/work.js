// The work that looplab's keys inject. It runs in a world of its own beside the page's scripts: on
// their thread and in their queues, but with globals that the page cannot have replaced.

// Also runs in the worker.
function busy(ms, reporter) {
  let now = performance.now();
  for (const end = now + ms; now < end;) {
    const before = now;
    // Arithmetic between the readings, so that a profile finds this function and not the clock.
    let sum = busy.sum | 0;
    for (let i = 0; i < 2000; i++) sum = (sum * 31 + i) | 0;
    busy.sum = sum;
    now = performance.now();
    reporter.addProgress(Math.min(now, end) - before, now);
  }
}

// Nothing runs until there is work, or the page's profile would show it.
let channel;
const waitingForMessage = [];

function postMessageTask(callback) {
  channel ??= new MessageChannel();
  channel.port1.onmessage ??= function task() { waitingForMessage.shift()(); };
  waitingForMessage.push(callback);
  channel.port2.postMessage(0);
}

// With callbacks, since a slice that followed an `await` would be a microtask in every way.
const schedulers = {
  microtasks: (callback) => queueMicrotask(callback),
  timeout: (callback) => setTimeout(callback, 0),
  message: postMessageTask,
  yield: (callback) => scheduler.yield().then(callback),
  background: (callback) => scheduler.postTask(callback, { priority: 'background' }),
  idle: (callback) => requestIdleCallback(callback),
};

let stoppedUpTo = 0; // an id
let worker;
const waitingForWorker = [];

async function runInWorker(id, amount) {
  if (!worker) {
    const source = `${busy}
${WorkReporter}
onmessage = ({ data: { id, amount } }) => {
  const reporter = new WorkReporter(id);
  reporter.tell('work-start');
  busy(amount, reporter);
  reporter.tell('work-progress');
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

// In a task like the page's own, and not in the debugger's or in a microtask.
function injectWork(...args) {
  postMessageTask(work.bind(null, ...args));
}

// `amount` is null for work without end.
function work(id, way, amount, sliceLength) {
  const reporter = new WorkReporter(id);
  const goesOn = () => id > stoppedUpTo;
  if (!goesOn()) return;
  if (way === 'worker') {
    runInWorker(id, amount).then(() => reporter.tell('work-end'), ({ message }) => reporter.tell('work-end', { failure: message }));
    return;
  }

  function starve() {
    busy(0.01, reporter);
    queueMicrotask(starve);
  }

  function frame() {
    if (!goesOn()) return;
    requestAnimationFrame(frame);
    reporter.beginTask(amount);
    busy(amount, reporter);
  }

  let left = amount;
  function slice() {
    if (!goesOn()) return;
    const length = Math.min(sliceLength, left);
    if (way !== 'microtasks') reporter.beginTask(length);
    busy(length, reporter);
    left -= length;
    if (left > 0) schedulers[way](slice);
    else reporter.tell('work-end');
  }

  reporter.tell('work-start');
  if (way === 'long' || way === 'spin') {
    busy(amount ?? Infinity, reporter);
    reporter.tell('work-end');
  } else if (way === 'starve') {
    starve();
  } else if (way === 'heavy-frames') {
    requestAnimationFrame(frame);
  } else {
    slice();
  }
}

function stopWork(upTo) {
  stoppedUpTo = upTo;
  worker?.terminate();
  worker = undefined;
  waitingForWorker.length = 0;
}
//# sourceURL=looplab:work
