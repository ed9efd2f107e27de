// In an ES module, promises go first.
process.nextTick(() => console.log('tick'));
queueMicrotask(() => console.log('microtask'));
