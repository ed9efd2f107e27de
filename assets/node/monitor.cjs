// A thread beside the program, which goes on while that is blocked. It passes marks and CPU profiles
// to looplab on descriptor 4, and takes commands from descriptor 3, each a line of JSON.
'use strict';
const { writeSync } = require('fs');
const { Session } = require('inspector');
const { Socket } = require('net');
const { fileURLToPath } = require('url');
const { workerData: { memory, port } } = require('worker_threads');
const { TASK, COARSE, FIELDS, STATE, STOPPED_UP_TO, RUNNING, FLUSHED, TASKS, view } = require('./marks.cjs');

const SAMPLE_US = 2000, MARKS_MS = 20, PROFILE_MS = 200;
const { control, rings, origin } = view(memory);
const clock = () => Number(process.hrtime.bigint() / 1000n);

function send(message) {
  const line = Buffer.from(`${JSON.stringify(message)}\n`);
  for (let sent = 0; sent < line.length;) sent += writeSync(4, line, sent);
}
function enter(state) {
  Atomics.store(control, STATE, state);
  Atomics.notify(control, STATE);
}
function fail(error) {
  send({ type: 'failure', text: `the probe failed: ${error.message}` });
  process.exit();
}
process.on('uncaughtException', fail);

// The main thread serves these between any two statements.
const session = new Session();
session.connectToMainThread();
let isConnected = true;
const ask = (method, parameters) => new Promise((resolve) => {
  if (isConnected) session.post(method, parameters, (error, result) => resolve(result));
  else resolve();
});
function disconnect() {
  isConnected = false;
  session.disconnect();
}

let isInTask = false, isCoarse = false, hasWorked = false;
function sendMarks() {
  rings.forEach((ring, thread) => {
    const marks = ring.takeAll();
    if (marks.length > 0) send({ type: 'marks', thread, marks });
    for (let at = 0; thread === 0 && at < marks.length; at += FIELDS) {
      if (marks[at] === TASK) hasWorked ||= isInTask = marks[at + 3] > 0;
      if (marks[at] === COARSE) isCoarse = marks[at + 2] > 0;
    }
  });
}

let profilerOrigin, profiling;
function sendProfile() {
  hasWorked = false;
  const stopped = ask('Profiler.stop');
  ask('Profiler.start');
  return profiling = stopped.then(({ profile } = {}) => {
    profiling = undefined;
    if (!profile) return;
    for (const node of profile.nodes) {
      const { url } = node.callFrame;
      if (url.includes(`/${require('path').basename(__dirname)}/`) && url.endsWith('.cjs')) {
        node.callFrame.url = url.endsWith('/work.cjs') ? 'looplab:work' : 'looplab:probe';
      }
    }
    sendMarks();
    const { nodes, samples, timeDeltas } = profile;
    send({ type: 'profile', profile: { startTime: Math.max(0, profile.startTime - profilerOrigin), endTime: profile.endTime - profilerOrigin, nodes, samples, timeDeltas } });
  });
}

let watchesFiles = false;
async function sendFiles() {
  const { result = [] } = watchesFiles && await ask('Profiler.getBestEffortCoverage') || {};
  const urls = result.map(({ url }) => url).filter((url) => url.startsWith('file:') && !url.includes('/node_modules/'));
  send({ type: 'files', files: urls.map((url) => fileURLToPath(url)).filter((file) => !file.startsWith(`${__dirname}/`)) });
}

async function flush() {
  port.postMessage(0);
  await profiling;
  await sendProfile();
  sendMarks();
}

async function finish() {
  await flush();
  await sendFiles();
  disconnect();
  enter(FLUSHED);
}

const commands = {
  async start(command) {
    ({ watchesFiles } = command);
    origin[0] = clock();
    profilerOrigin += origin[0];
    ask('Profiler.start');
    enter(RUNNING);
    let profiledAt = 0;
    setInterval(() => {
      sendMarks();
      // A loop that has gone to sleep marks that only when it is woken.
      if ((isInTask || isCoarse) && Atomics.load(control, STATE) === RUNNING) port.postMessage(0);
      if ((hasWorked || isInTask || isCoarse) && !profiling && clock() - profiledAt >= PROFILE_MS * 1000) {
        profiledAt = clock();
        sendProfile();
      }
    }, MARKS_MS);
  },
  work: (work) => port.postMessage(work),
  stop: ({ id }) => Atomics.store(control, STOPPED_UP_TO, id),
  flush: () => flush().then(() => send({ type: 'flushed' })),
};

port.on('message', async (message) => {
  if (message.type === 'exiting') return finish();
  if (message.type === 'listening') await sendFiles();
  send(message);
});

async function main() {
  let received = '';
  new Socket({ fd: 3, readable: true, writable: false }).setEncoding('utf8').on('data', (text) => {
    const lines = (received + text).split('\n');
    received = lines.pop();
    for (const command of lines.map((line) => JSON.parse(line))) commands[command.type](command);
  });
  // For a program that has removed the probe's listener for "exit".
  session.on('NodeRuntime.waitingForDisconnect', disconnect);
  ask('NodeRuntime.notifyWhenWaitingForDisconnect', { enabled: true });
  ask('Profiler.enable');
  ask('Profiler.setSamplingInterval', { interval: SAMPLE_US });
  // On macOS, V8's clock stops while the machine sleeps, and libuv's does not.
  ask('Profiler.start');
  const { profile } = await ask('Profiler.stop');
  const apart = profile.endTime - clock();
  profilerOrigin = Math.abs(apart) > 1e6 ? apart : 0;
  send({ type: 'ready', version: process.versions.node, tasks: Object.values(TASKS), sample_us: SAMPLE_US });
}
main().catch(fail);
