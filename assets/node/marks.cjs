// The memory that the program's threads share with the monitor: a ring of marks for each thread.
// A blocked thread could send no message, but its last mark can still be read.
'use strict';

// app/real/node/marks.c has the same list.
const [TASK, ROUND, TICKS, FLOOD, COARSE, SUBMIT, DONE, END, WORK_START, WORK_PROGRESS, WORK_END] = Array(11).keys();
const FIELDS = 5, CAPACITY = 8192, THREADS = 17;
const [STATE, STOPPED_UP_TO, FIRST_RING] = Array(3).keys();
const [STARTING, RUNNING, EXITING, FLUSHED] = Array(4).keys();
const HEADER_BYTES = 1024;

// What a task is called, and its phase, by the class of the resource that it is a callback of.
const TASKS = {
  hidden: ['', 'poll'], // the probe's own
  script: ['script', 'script'],
  work: ['injected work', 'poll'],
  other: ['I/O', 'poll'],
  Timeout: ['setTimeout', 'timers'],
  Interval: ['setInterval', 'timers'],
  Immediate: ['setImmediate', 'check'],
  HTTPServerAsyncResource: ['request', 'poll'],
  HTTPClientAsyncResource: ['response', 'poll'],
  TCP: ['socket', 'poll'],
  TLSWrap: ['socket', 'poll'],
  MessagePort: ['message', 'poll'],
  FSReqCallback: ['fs', 'poll'],
  FSReqPromise: ['fs', 'poll'],
  GetAddrInfoReqWrap: ['dns.lookup', 'poll'],
  PBKDF2Job: ['pbkdf2', 'poll'],
  ScryptJob: ['scrypt', 'poll'],
  Job: ['crypto', 'poll'],
  Zlib: ['zlib', 'poll'],
};

function view(memory = new SharedArrayBuffer(HEADER_BYTES + THREADS * CAPACITY * FIELDS * 8)) {
  const control = new Int32Array(memory, 8, (HEADER_BYTES - 8) / 4);
  const rings = Array.from({ length: THREADS }, (_, thread) => {
    const slots = new Float64Array(memory, HEADER_BYTES + thread * CAPACITY * FIELDS * 8, CAPACITY * FIELDS);
    const [owner, written, read] = [0, 1, 2].map((field) => FIRST_RING + 3 * thread + field);
    return {
      changeOwner: (from, to) => Atomics.compareExchange(control, owner, from, to) === from,
      isOwnedBy: (id) => Atomics.load(control, owner) === id,
      write(kind, time, a = 0, b = 0, c = 0) {
        const at = control[written], next = (at + 1) % CAPACITY, first = at * FIELDS;
        if (next === Atomics.load(control, read)) return;
        slots[first] = kind; slots[first + 1] = time; slots[first + 2] = a; slots[first + 3] = b; slots[first + 4] = c;
        Atomics.store(control, written, next);
      },
      takeAll() {
        const taken = [], end = Atomics.load(control, written);
        for (let at = control[read]; at !== end; at = (at + 1) % CAPACITY) {
          for (let field = 0; field < FIELDS; field++) taken.push(Math.round(slots[at * FIELDS + field]));
        }
        Atomics.store(control, read, end);
        return taken;
      },
    };
  });
  // `origin` is process.hrtime() at the program's start. All times are microseconds from there.
  return { memory, control, rings, origin: new Float64Array(memory, 0, 1) };
}

module.exports = {
  TASK, ROUND, TICKS, FLOOD, COARSE, SUBMIT, DONE, END, WORK_START, WORK_PROGRESS, WORK_END, FIELDS,
  STATE, STOPPED_UP_TO, STARTING, RUNNING, EXITING, FLUSHED, TASKS, view,
};
