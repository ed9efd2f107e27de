// The edges of the APIs that are not the DOM's: what each call gives, or the name of what it throws.
// tests/peers/parity.mjs also runs this in a worker and in Node.
const isWindow = typeof document === 'object';
const isWeb = typeof process === 'undefined';
const tag = (value) => Object.prototype.toString.call(value).slice(8, -1);
const show = (value) => JSON.stringify(value, (key, part) => part === undefined || typeof part === 'bigint' ? `${part}` : part);
const next = (target, type = 'message') => new Promise((done) => { target[`on${type}`] = done; });
const clone = structuredClone;
const withPorts = async (use) => {
  const { port1, port2 } = new MessageChannel();
  try { return await use(port1, port2); } finally { port1.close(); port2.close(); }
};
const heard = (listen, event = new Event('x', { cancelable: true })) => {
  const target = new EventTarget(), log = [];
  listen(target, log, event);
  return [target.dispatchEvent(event), ...log];
};

const shared = [
  // Events
  () => new Event(), () => Event('x'), () => new Event(Symbol()), () => new Event('x', 1), () => new Event(undefined).type,
  () => new Event('x', null).bubbles, () => new Event('x').eventPhase, () => new Event('x').composedPath(),
  () => new CustomEvent('x').detail, () => new CustomEvent('x', { detail: 0 }).detail,
  () => { const e = new Event('x'); e.initEvent('y', true, true); return [e.type, e.bubbles, e.cancelable]; },
  () => { const e = new Event('x'); e.preventDefault(); return [e.defaultPrevented, e.returnValue]; },
  () => Object.getOwnPropertyDescriptor(Event.prototype, 'type').get.call({}),
  () => new EventTarget().dispatchEvent({}), () => new EventTarget().addEventListener('x'),
  () => new EventTarget().addEventListener('x', 1), () => new EventTarget().addEventListener('x', () => {}, { signal: null }),
  () => heard((t, log) => { const f = () => log.push(1); t.addEventListener('x', f); t.addEventListener('x', f); t.addEventListener('x', f, true); }),
  () => heard((t, log) => t.addEventListener('x', { handleEvent(e) { log.push(e.eventPhase, e.currentTarget === t); } })),
  () => heard((t, log) => { const b = () => log.push('b'); t.addEventListener('x', () => t.removeEventListener('x', b)); t.addEventListener('x', b); }),
  () => heard((t, log) => { t.addEventListener('x', (e) => e.stopImmediatePropagation()); t.addEventListener('x', () => log.push('b')); }),
  () => heard((t) => t.addEventListener('x', (e) => e.preventDefault())),
  () => heard((t, log) => t.addEventListener('x', () => log.push('a'), { signal: AbortSignal.abort() })),
  () => { const m = new MessageEvent('x'); return [m.data, m.origin, m.lastEventId, m.source, m.ports]; },
  () => new MessageEvent('x', { ports: [1] }), () => new MessageEvent('x', { source: 1 }),
  // Aborting
  () => new AbortSignal(), () => AbortSignal.abort().reason.name, () => AbortSignal.abort(null).reason, () => AbortSignal.any([1]),
  () => AbortSignal.any([]).aborted, () => AbortSignal.any(new Set([AbortSignal.abort(5)])).reason, () => AbortSignal.abort(7).throwIfAborted(),
  () => { const c = new AbortController(), log = []; AbortSignal.any([c.signal]).onabort = () => log.push('any'); c.signal.onabort = (e) => log.push(e.isTrusted); c.abort(); c.abort(); return log; },
  () => { const e = new DOMException(); return [e.name, e.message, e.code, e instanceof Error, `${e}`]; },
  () => [new DOMException('m', 'URLMismatchError').code, new DOMException('m', 'InUseAttributeError').code, DOMException.INDEX_SIZE_ERR, new DOMException().DATA_CLONE_ERR],
  // Structured cloning
  () => clone(), () => clone(() => {}), () => clone(Symbol()), () => clone(Object(Symbol())), () => clone(new WeakMap()), () => clone(Promise.resolve()),
  () => clone(new Proxy({}, {})), () => clone(new Proxy([], {})), () => clone([].values()), () => clone(new WeakRef({})), () => clone(globalThis),
  () => clone((function* () {})()), () => clone((function () { return arguments; })(1)), () => clone(Math), () => clone(JSON),
  () => clone([1n << 70n, -0 === 0, undefined, '\ud800a\0']), () => Object.is(clone(-0), -0), () => Object.keys(clone(Object.assign([, 1, , ], { a: 1 }))),
  () => clone(new Array(5)).length, () => clone({ get a() { delete this.b; return 1; }, b: 2 }), () => clone({ get a() { throw new RangeError(); } }),
  () => clone(new (class A { x = 1; #y = 2; })()).constructor.name, () => clone({ [Symbol()]: 1, ['__proto__']: 2 }),
  () => [new Date(NaN), Object(1n), Object('s'), Object(false), /a/giu, new Set(), new DataView(new ArrayBuffer(1))].map((v) => tag(clone(v))),
  () => clone(Object.assign(/a/g, { lastIndex: 3 })).lastIndex, () => Object.keys(clone(Object.assign(Object('ab'), { x: 1 }))),
  () => { const m = new Map(); m.set(m, m); const c = clone(m); return c.get(c) === c; },
  () => { const b = new ArrayBuffer(8), [x, y] = clone([new Int16Array(b, 2, 2), new Float32Array(b)]); return [x.buffer === y.buffer, x.byteOffset, x.length, tag(y)]; },
  () => { const e = clone(Object.assign(new TypeError('m', { cause: { a: 1 } }), { x: 1 })); return [e.name, e.message, e.cause, e.x]; },
  () => clone(Object.assign(new Error(), { name: 'Mine' })).name, () => clone(new AggregateError([1], 'm')).name, () => clone(Object.assign(new Error(), { message: 5 })).message,
  () => { const e = clone(new DOMException('m', 'AbortError')); return [tag(e), e.name, e.code]; }, () => clone(new Blob(['ab'], { type: 'a/b' })).type,
  () => { const b = new ArrayBuffer(4), v = new Uint8Array(b); return [clone(v, { transfer: [b] }).length, b.byteLength, v.length]; },
  () => { const b = new ArrayBuffer(4); return clone(b, { transfer: [b, b] }); }, () => clone(0, { transfer: [{}] }), () => clone(0, { transfer: [new Uint8Array(1)] }),
  () => { const b = new ArrayBuffer(4); clone(0, { transfer: new Set([b]) }); return clone(b); }, () => clone(0, { transfer: 1 }), () => clone(0, 1),
  () => { const b = new ArrayBuffer(4); try { clone(() => {}, { transfer: [b] }); } catch {} return b.byteLength; },
  // Ports
  () => new MessagePort(), () => withPorts((a) => a.postMessage()), () => withPorts((a) => a.postMessage(0, [a])), () => withPorts((a) => a.postMessage(a)),
  () => withPorts((a) => a.postMessage(0, 1)), () => withPorts((a) => a.postMessage(0, null)), () => withPorts((a) => { a.close(); a.postMessage(() => {}); }),
  () => withPorts(async (a, b) => { a.postMessage(undefined); const e = await next(b); return [e.data, e.origin, e.source, e.ports, e.target === b]; }),
  () => withPorts((a, b) => withPorts(async (c, d) => { d.postMessage('early'); a.postMessage({ c }, { transfer: [c] }); const e = await next(b);
    const { data } = await next(e.ports[0]); e.ports[0].close(); return [e.data.c === e.ports[0], data]; })),
  () => withPorts((a) => withPorts((c) => { a.postMessage(0, [c]); a.postMessage(0, [c]); })),
  () => withPorts(async (a, b) => { a.postMessage(1); a.close(); return (await next(b)).data; }),
  // The performance timeline
  () => performance.mark(), () => performance.mark('a', { startTime: -1 }), () => performance.mark('a', 1), () => performance.mark('a', { detail: () => {} }),
  () => performance.mark('a', { startTime: 5, detail: { b: 1 } }).toJSON().detail, () => Object.keys(performance.mark('b', { startTime: 9 })), () => new PerformanceEntry(),
  () => { new PerformanceMark('made'); return performance.getEntriesByName('made').length; }, () => new PerformanceMeasure('m'),
  () => performance.measure('m', 'b', 'a').duration, () => performance.measure('m', { end: 'b', duration: 2 }).startTime, () => performance.measure('m', {}, 'b').duration,
  () => performance.measure('m', { start: 1, end: 2, duration: 1 }), () => performance.measure('m', 'nothing'), () => performance.measure('m', { start: -1 }),
  () => performance.measure('m', undefined, 'b').detail, () => performance.getEntriesByType('mark').map((e) => e.name), () => performance.getEntriesByName('a', 'measure'),
  () => { performance.clearMarks('a'); return performance.measure('m', 'a'); }, () => performance.getEntriesByType('nothing'), () => performance.getEntriesByType(),
  () => new PerformanceObserver(), () => new PerformanceObserver(() => {}).observe({}), () => new PerformanceObserver(() => {}).observe({ type: 'mark', entryTypes: [] }),
  () => { const o = new PerformanceObserver(() => {}); o.observe({ type: 'mark' }); try { o.observe({ entryTypes: ['mark'] }); } finally { o.disconnect(); } },
  () => { const o = new PerformanceObserver(() => {}); o.observe({ type: 'mark' }); o.disconnect(); o.observe({ entryTypes: ['mark'] }); o.disconnect(); },
  () => { const o = new PerformanceObserver(() => {}); o.observe({ type: 'mark', buffered: true }); const r = o.takeRecords(); o.disconnect(); return r.map((e) => e.name); },
  () => Object.isFrozen(PerformanceObserver.supportedEntryTypes), () => (0, performance.now)(),
  // Blob and text
  () => new Blob('a'), () => new Blob(null), () => new Blob([], 1), () => new Blob([], { type: 'A/B' }).type, () => new Blob([], { type: 'é' }).type,
  () => new Blob([null, 1, {}, [1, 2], new Blob(['b']), new Uint8Array([0, 65, 0]).subarray(1, 2)]).text(), () => new Blob(['\ud800']).text(),
  () => new Blob(['\ufeffa']).text(), () => new Blob(['abcd']).slice(-3, -1, 'X').text(), () => new Blob(['abcd']).slice(3, 1).size, () => new Blob(['é']).bytes(),
  () => [[0xe2, 0x82], [0xe0, 0x80], [0xed, 0xa0, 0x80], [0xf0, 0x9f, 0x98, 65], [0xf4, 0x90], [0xc0, 0xaf], [0xff]].map((b) => new TextDecoder().decode(new Uint8Array(b))),
  () => new TextDecoder('utf-8', { fatal: true }).decode(new Uint8Array([0xff])), () => new TextDecoder(' UTF8 ').encoding, () => new TextDecoder().decode('a'),
  () => { const d = new TextDecoder(); return [[0xef], [0xbb, 0xbf, 0xf0, 0x9f], [0x98, 0x80]].map((b) => d.decode(new Uint8Array(b), { stream: true })); },
  () => [...new TextEncoder().encode('\udc00\0')], () => atob('a'), () => atob(' YQ = = '), () => atob('/w'), () => atob('YQ='), () => btoa('€'), () => btoa('\0ÿ'), () => btoa(null),
  () => crypto.getRandomValues(new Float32Array(1)), () => crypto.getRandomValues(new Uint8Array(65537)), () => queueMicrotask(1),
  // URLSearchParams
  () => `${new URLSearchParams('?a=\0b&%ff=+&&=&c')}`, () => `${new URLSearchParams([['a']])}`, () => `${new URLSearchParams(new Map([['a', 1]]))}`, () => `${new URLSearchParams(null)}`,
  () => { const p = new URLSearchParams('\uffff=1&😀=2&b=3&a=4&b=0'); p.sort(); return [...p.values()]; },
  () => { const p = new URLSearchParams('a=1&b=2&c=3'), seen = []; for (const [k] of p) { seen.push(k); p.delete('b'); } return seen; },
  () => { const p = new URLSearchParams('a=1&a=2&b=3'); p.delete('a', 1); p.set('b', '\ud800'); return [p.has('a', '1'), `${p}`, p.keys().toArray?.().length ?? 2]; },
];

const web = [
  () => JSON.stringify(new Event('x')), () => new EventTarget().addEventListener('x', null), () => new Event('x').timeStamp <= performance.now(),
  () => heard((t) => t.addEventListener('x', (e) => e.preventDefault(), { passive: true })),
  () => heard((t, log) => t.addEventListener('x', (e) => { try { t.dispatchEvent(e); } catch (error) { log.push(error.name); } })),
  () => heard((t, log) => { t.addEventListener('x', () => log.push('bubble')); t.addEventListener('x', () => log.push('capture'), true); }),
  () => { const e = new ErrorEvent('x', { lineno: 1.9 }); return [e.lineno, e.message, e.filename]; }, () => new PromiseRejectionEvent('x'),
  () => clone(new Event('x')), () => clone(new URL('a:b')), () => clone(new Headers()), () => clone(0, { transfer: [1] }),
  () => AbortSignal.timeout(-1), () => performance.measure('m', { duration: 1 }), () => performance.measure('m', 5),
  () => new Blob(['abcd']).slice(0.5, 2.5).text(), () => new Blob([], { endings: 'x' }), () => crypto.getRandomValues([]),
  () => setTimeout(), () => setTimeout.call({}, () => {}), () => clearTimeout('x'), () => new Promise((done) => setTimeout(function (a) { 'use strict'; done([this === globalThis, a]); }, -1, 2)),
  // The scheduler
  () => scheduler.postTask(), () => scheduler.postTask(() => {}, { priority: 'x' }), () => scheduler.postTask(() => {}, { delay: -1 }), () => scheduler.postTask(() => { throw new RangeError(); }),
  () => scheduler.postTask(() => {}, { signal: AbortSignal.abort() }), () => new TaskController({ priority: null }), () => TaskSignal.any([], { priority: 'background' }).priority,
  () => new TaskPriorityChangeEvent('x', {}), () => new TaskPriorityChangeEvent('x', { previousPriority: 'background' }).previousPriority,
  // Fetch
  () => new Headers({ 'a b': 1 }), () => new Headers({ a: 'x\ny' }), () => new Headers({ a: '€' }), () => new Headers(null), () => new Headers().get(''), () => new Headers([['a', 1, 2]]),
  () => [...new Headers([['B', ' 1 '], ['a', 2], ['b', 3]])], () => [...new Headers(new Headers({ a: 1 })).keys()], () => new Headers({ a: 1 }).has('A', 2),
  () => ['post', 'patch'].map((method) => new Request('http://a/', { method }).method), () => new Request('http://a/', { method: 'trace' }), () => new Request('http://a/', { method: 'a b' }),
  () => new Request('http://a/', { body: '' }), () => new Request('http://a:b@c/'), () => new Request('http://'), () => !new Request('/'), () => new Request('http://a/b#c').url,
  () => { const a = new Request('http://a/', { method: 'PUT', body: 'b' }); new Request(a); return a.bodyUsed; },
  () => { const c = new AbortController(), r = new Request('http://a/', { signal: c.signal }); c.abort(); return [r.signal === c.signal, r.signal.aborted]; },
  () => ['s', {}, new URLSearchParams(), new Uint8Array(1), new Blob([], { type: 'a/b' }), null].map((body) => new Response(body).headers.get('content-type')),
  () => new Response('', { status: 204 }), () => new Response(null, { status: 99 }), () => new Response(null, { statusText: '\n' }), () => Response.json(undefined),
  () => { const r = new Response(); return [r.status, r.ok, r.statusText, r.type, r.url, r.redirected]; }, () => new Response().json(), () => new Response('{').json(),
  async () => { const r = new Response(); await r.text(); return r.bodyUsed; }, async () => { const r = new Response('a'); await r.text(); return r.text(); },
  () => { const r = new Response('a'); r.text(); return r.clone(); }, async () => (await new Response('a', { headers: { 'content-type': 'X/Y' } }).blob()).type,
  () => fetch().catch(() => 'rejected'), () => fetch('http://'), () => fetch('ftp://a/'), () => fetch('data:a'),
  () => fetch('data:,a', { signal: AbortSignal.abort() }), async () => (await fetch('data:,a')).headers.set('a', 1), async () => (await fetch('data:;base64,YQ#x')).text(),
  async () => { const r = await fetch('data:,a'); return [r.status, r.statusText, r.type, r.headers.get('content-type')]; },
  async () => { const r = await fetch(URL.createObjectURL(new Blob(['ab']))); return [r.headers.get('content-length'), await r.text()]; },
  () => { const url = URL.createObjectURL(new Blob()); URL.revokeObjectURL(url); return fetch(url); }, () => fetch(URL.createObjectURL(new Blob()), { method: 'POST' }),
];

// Where looplab is known to differ. Only parity.mjs runs these.
if (globalThis.withDepartures) {
  web.push(() => new Request('http://a/', { mode: 'x' }), () => Response.prototype.text.call({}).catch(() => 'rejected'));
}

const inWindow = [
  () => postMessage(0, 'x'), () => postMessage(0, '*', 1), () => postMessage(() => {}, 'http://a'), () => postMessage(0, { transfer: null }),
  async () => { postMessage(1); const e = await next(window); return [e.data, e.source === window, e.origin === location.origin]; },
  () => requestAnimationFrame(1), () => cancelAnimationFrame(), () => requestIdleCallback(() => {}, 1), () => new Worker(), () => new Worker('a', { type: 'x' }),
  () => { localStorage.setItem('a\0b', null); localStorage.c = {}; delete localStorage.d; return [localStorage.getItem('a'), localStorage.getItem('a\0b'), localStorage.c, localStorage.key(9)]; },
  () => { localStorage.clear(); localStorage.setItem('key', 1); return [typeof localStorage.key, localStorage.length]; }, () => { localStorage.clear(); localStorage.setItem('a', 'x'.repeat(6 << 20)); },
];

(async () => {
  const lines = [];
  for (const probe of [...shared, ...(isWeb ? web : []), ...(isWindow ? inWindow : [])]) {
    const outcome = await (async () => show(await probe()))().catch((error) => `throws ${error?.name ?? error}`);
    lines.push(`${`${probe}`.replace(/^(async )?\(\) => /, '').replace(/\s+/g, ' ').slice(0, 110)} -> ${outcome}`);
  }
  console.log(lines.join('\n'));
})();
