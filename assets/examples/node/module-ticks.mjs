// The body of an ES module runs in a microtask, so promises go before ticks.
process.nextTick(() => console.log('tick'));
queueMicrotask(() => console.log('microtask'));
