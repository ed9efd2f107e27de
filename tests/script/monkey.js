// Calls whatever the page's world offers with whatever comes to hand: wrong types, objects that
// came from other calls, and callbacks, getters and conversions that make more such calls.
// SEED and CALLS are defined in front of it. It prints how many calls threw, and how many did not.
// The words "scheduler" and "yield" make the engine follow promises.
const { apply, construct, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
const say = console.log;
let state = SEED;
const below = (limit) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * limit);
const pick = (choices) => choices[below(choices.length)];

const classes = `AbortController AbortSignal Blob CustomEvent DOMException ErrorEvent Event EventTarget Headers
  MessageChannel MessageEvent MessagePort Performance PerformanceObserver PromiseRejectionEvent Request Response
  Scheduler Storage TaskController TaskSignal TextDecoder TextEncoder URL URLSearchParams`.split(/\s+/).map((name) => self[name]);
const functions = [setTimeout, setInterval, clearTimeout, queueMicrotask, requestAnimationFrame, cancelAnimationFrame,
  requestIdleCallback, cancelIdleCallback, structuredClone, postMessage, fetch, atob, btoa, reportError, Array.fromAsync,
  Error.captureStackTrace, addEventListener, dispatchEvent];
const worker = () => new Worker('data:,onmessage=(e)=>{postMessage(e.data,e.ports);if(!e.data)throw e}');
const fixed = [scheduler, performance, localStorage, crypto, location, worker(), worker()];
const made = [];

const words = ['', 'a', 'abort', 'message', 'error', 'mark', 'measure', 'background', 'user-blocking', '*', 'POST', '\0', '\ud800',
  'data:,a', 'data:;base64,YQ', 'http://a.invalid:1/b?c=d#e', '//', '?a=b&&=%', '#', 'x:', '../%', 'blob:a', 'utf-8'];
const keys = `priority signal delay timeout transfer once capture bubbles cancelable detail data ports type entryTypes buffered
  start end duration startTime headers body method status stream targetOrigin then name length handleEvent`.split(/\s+/);

let depth = 0;
let left = CALLS;
let threw = 0;
const meddle = () => {
  act();
  if (below(6) === 0) throw pick(words);
  return value();
};

const makers = [
  () => pick([undefined, null, true, 0, 1, 2, 3, -1, 0.5, NaN, 2 ** 31, 2n ** 70n, Symbol.iterator]),
  () => pick(words),
  () => pick(words),
  () => pick(made),
  () => pick(made),
  () => meddle,
  () => meddle,
  () => [value(), value()].slice(below(3)),
  () => ({ [pick(keys)]: value(), [pick(keys)]: value() }),
  () => Object.defineProperty({}, pick(keys), { get: meddle, enumerable: true }),
  () => ({ toString: meddle }),
  () => new Proxy({}, { get: meddle }),
  () => pick([new ArrayBuffer(below(3)), new Uint8Array([226, 130]), new DataView(new ArrayBuffer(2)), new SharedArrayBuffer(4)]),
  () => pick([new Map([[1, pick(made)]]), new Set([/a/]), new Error('a', { cause: pick(made) }), new Date()]),
];
const value = () => pick(makers)();
const values = () => Array.from({ length: below(4) }, value);

function keep(result) {
  if (Object(result) !== result || result === self) return;
  if (result instanceof Promise) result.then(keep, keep);
  else made[made.length < 40 ? made.length : below(40)] = result;
}

// Only members that the bindings define, and none of the language's own.
function useMember(object) {
  const members = [];
  let owner = typeof object === 'function' ? object : getPrototypeOf(object);
  for (; owner && (fixed.includes(object) || classes.includes(owner) || classes.includes(owner.constructor) ||
    /^Performance|^Idle/.test(owner.constructor?.name)) && owner !== Object.prototype; owner = getPrototypeOf(owner)) {
    for (const key of ownKeys(owner)) if (key !== 'constructor') members.push(getOwnPropertyDescriptor(owner, key));
  }
  const member = pick(members);
  return apply(member.value ?? pick([member.get, member.set]), below(12) ? object : value(), values());
}

const acts = [
  () => construct(pick(classes), values()),
  () => construct(pick(classes), [pick(words)].slice(below(2))),
  () => apply(pick(functions), self, values()),
  () => apply(pick(functions), self, [meddle]),
  () => useMember(pick(classes)),
  () => useMember(pick(fixed)),
  ...Array(5).fill(() => useMember(pick(made))),
  () => pick([...made, ...fixed]).addEventListener(pick(['a', 'abort', 'message']), meddle, { signal: pick(made)?.signal, once: below(2) }),
  () => pick(made).dispatchEvent(new Event('a')),
  () => scheduler.postTask(pick([meddle, () => scheduler.yield().then(meddle)]), { signal: pick(made)?.signal }),
  () => pick([...made, ...fixed]).postMessage(value(), [pick(made).port1]),
  () => new PerformanceObserver(meddle).observe({ type: 'mark' }),
];

function act() {
  if (depth > 3 || left <= 0) return;
  left--;
  depth++;
  try {
    keep(pick(acts)());
  } catch {
    threw++;
  }
  depth--;
}

onerror = () => true;
onunhandledrejection = (event) => event.preventDefault();
(function round() {
  for (let i = 0; i < 50; i++) act();
  if (left > 0) scheduler.postTask(round, { delay: 1 });
  else say(threw > CALLS / 10, CALLS - threw > CALLS / 10);
})();
