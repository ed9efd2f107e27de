// Ticks go first, unless a microtask runs.
function tick() { console.log('tick'); }
function micro() { console.log('micro'); }

queueMicrotask(function outer() {
  process.nextTick(tick);
  queueMicrotask(micro);
});
process.nextTick(tick);
