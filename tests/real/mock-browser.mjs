#!/usr/bin/env node
// Speaks just enough of the DevTools protocol to load a page, and then misbehaves as $FAULT says.
import { Socket } from 'node:net';

const fault = process.env.FAULT;
const [input, output] = [new Socket({ fd: 3, writable: false }), new Socket({ fd: 4, readable: false })];
const send = (message) => output.write(`${typeof message === 'string' ? message : JSON.stringify(message)}\0`);
const event = (method, params) => send({ method, params, sessionId: 'S' });
const report = (payload) => event('Runtime.bindingCalled', { payload: JSON.stringify(payload) });
const print = (value) => event('Runtime.consoleAPICalled', { type: 'log', args: [{ value }] });
let isDeaf = false;

const faults = {
  cut() { output.write('{"method":"Runtime.consoleAPICalled","par', () => process.exit(9)); },
  oversized() { print('x'.repeat(65 << 20)); },
  garbled() { send('{"id":'); },
  // Well-formed, but with members missing, or of the wrong type or size.
  hollow() {
    for (const method of ['Runtime.consoleAPICalled', 'Runtime.bindingCalled', 'Runtime.executionContextCreated', 'Log.entryAdded',
      'Page.frameNavigated', 'Page.javascriptDialogOpening', 'Target.attachedToTarget', 'Target.detachedFromTarget',
      'Target.targetCreated', 'Network.requestWillBeSent', 'Network.loadingFinished', 'Tracing.tracingComplete', 'Tracing.dataCollected']) {
      for (const params of [undefined, 7, { args: 1, entry: [], frame: 'x', targetInfo: null }]) event(method, params);
    }
    for (const type of ['frame', 'yield', 'work-start', 'work-task', 'work-end', 'input', 'focus']) report({ type, id: 1, at: 1e300, done: -1 });
    for (const data of ['', '!!!', btoa('\xff\xd8\xff\xe0 no JPEG')]) event('Page.screencastFrame', { data });
    send({ id: 1e9 });
    print('half a pair: \ud83d');
  },
  // Sound messages with a few bytes changed, by a seeded generator.
  mutated() {
    let seed = 1;
    const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
    const marks = ['"', '\\', '\\ud83d', '\\u0000', '{', ']', '-1e99', 'null', '\uFFFC', 'é', ''];
    const sound = [
      ['Runtime.consoleAPICalled', { type: 'log', args: [{ value: 'a \uFFFC' }, { preview: { properties: [{ name: '[[PromiseState]]', value: 'rejected' }] } }] }],
      ['Runtime.exceptionThrown', { exceptionDetails: { text: 'Uncaught', url: 'http://a/b', lineNumber: 1, exception: { description: 'E\n    at f' } } }],
      ['Runtime.bindingCalled', { payload: JSON.stringify({ type: 'work-task', id: 1, at: Date.now(), done: 5, ms: 20 }) }],
      ['Page.javascriptDialogOpening', { type: 'prompt', message: 'm', defaultPrompt: 'p' }],
      ['Target.attachedToTarget', { sessionId: 'worker', targetInfo: { type: 'worker', title: 'looplab' } }],
      ['Page.screencastFrame', { data: btoa('\xff\xd8\xff\xc0\0\x11\x08\x10\x10\x10\x10\x03'), sessionId: 1 }],
    ].map(([method, params]) => JSON.stringify({ method, params, sessionId: 'S' }));
    for (let round = 0; round < 3000; round++) {
      const text = sound[below(sound.length)];
      const at = below(text.length);
      send(text.slice(0, at) + marks[below(marks.length)] + text.slice(at + below(4)));
    }
  },
  deaf() { isDeaf = true; },
};

const results = {
  'Browser.getVersion': () => ({ product: 'Chrome/1.2' }),
  'Target.setDiscoverTargets': () => send({ method: 'Target.targetCreated', params: { targetInfo: { type: 'page', targetId: 'T' } } }),
  'Target.attachToTarget': () => ({ sessionId: 'S' }),
  'Page.navigate': () => {
    event('Runtime.executionContextCreated', { context: { name: 'looplab', uniqueId: 'W', auxData: { frameId: 'T' } } });
    report({ type: 'document', at: Date.now() });
    report({ type: 'load', status: 200 });
    faults[fault]();
    print('went on');
  },
};

if (fault === 'stillborn') {
  console.error('error while loading shared libraries: libnss3.so');
  process.exit(127);
}
let pending = '';
input.on('data', (bytes) => {
  const messages = (pending + bytes).split('\0');
  pending = messages.pop();
  for (const { id, method } of messages.map((text) => JSON.parse(text))) {
    if (isDeaf) return;
    const result = results[method]?.();
    send(method === 'Tracing.start' ? { id, error: { message: 'no tracing here' } } : { id, result: Object(result) === result ? result : {} });
  }
});
