// Runs among the page's own scripts, and in its workers. It notes what they schedule, and leaves
// the callbacks themselves alone.
function watchActivity(tracksTimers) {
  const send = globalThis.looplabSend ?? (() => {});
  const isPage = 'document' in globalThis;
  if (isPage) delete globalThis.looplabSend;
  const now = performance.now.bind(performance);
  const { apply } = Reflect;

  function after(owner, name, note) {
    if (!owner?.[name]) return;
    owner[name] = new Proxy(owner[name], {
      apply(native, self, args) {
        const result = apply(native, self, args);
        note(result, args);
        return result;
      },
    });
  }

  function throttled(type) {
    let sentAt = -Infinity;
    return () => {
      if (now() - sentAt < 8) return;
      sentAt = now();
      send(`{"type":"${type}"}`);
    };
  }

  if (isPage && window === top) {
    after(globalThis, 'requestAnimationFrame', throttled('frame'));
    // These tasks outrank looplab's heartbeat, so a chain of them would look like one long task.
    after(globalThis.Scheduler?.prototype, 'yield', throttled('yield'));
    after(globalThis.Scheduler?.prototype, 'postTask', throttled('yield'));
  }
  // V8 notices a stop when a function begins, but in a bare loop only after thousands of rounds.
  for (const name of isPage ? ['alert', 'confirm', 'prompt'] : []) after(globalThis, name, () => {});
  if (!tracksTimers) return;

  // A worker is joined so early that its global has yet to inherit these.
  for (const name of isPage ? [] : ['setTimeout', 'setInterval', 'clearTimeout', 'clearInterval']) {
    globalThis[name] ??= (...args) => apply(Object.getPrototypeOf(globalThis)[name], globalThis, args);
  }
  const timers = new Map(); // when each is due
  let activeUntil = 0;
  const dueIn = (delay) => now() + (typeof delay === 'object' ? 0 : Math.max(Number(delay) | 0, 0));
  const expect = (delay) => { activeUntil = Math.max(activeUntil, dueIn(delay)); };
  const forget = (_, [id]) => timers.delete(Number(id));
  after(globalThis, 'setTimeout', (id, [, delay]) => timers.set(id, dueIn(delay)));
  after(globalThis, 'setInterval', (id) => timers.set(id, Infinity));
  after(globalThis, 'clearTimeout', forget);
  after(globalThis, 'clearInterval', forget);
  after(globalThis, 'requestAnimationFrame', () => expect(0));
  after(globalThis, 'requestIdleCallback', () => expect(50));
  after(globalThis.AbortSignal, 'timeout', (_, [delay]) => expect(delay));
  after(globalThis.Scheduler?.prototype, 'postTask', (_, [, options]) => expect(options?.delay));

  // Whether anything was due in the last `ms`, or is yet to come.
  Object.defineProperty(globalThis, Symbol.for('looplab.isActive'), {
    value(ms) {
      for (const [id, due] of timers) if (due < now() - ms) timers.delete(id);
      return timers.size > 0 || activeUntil > now() - ms;
    },
  });
}
