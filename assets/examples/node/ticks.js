// Ticks go first, unless a microtask runs.
queueMicrotask(function first() {
  process.nextTick(() => console.log('inner tick'));
  queueMicrotask(() => console.log('inner microtask'));
});
process.nextTick(() => console.log('outer tick'));
