// Ticks go before promises, except for a tick that a microtask queues.
queueMicrotask(function first() {
  process.nextTick(() => console.log('inner tick'));
  queueMicrotask(() => console.log('inner microtask'));
});
process.nextTick(() => console.log('outer tick'));
