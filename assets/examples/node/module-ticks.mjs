// In an ES module, microtasks go first.
process.nextTick(function tick() {
  console.log('tick');
});
queueMicrotask(function microtask() {
  console.log('microtask');
});
