// An observer gets its entries together, from an immediate.
const { PerformanceObserver, monitorEventLoopDelay } = require('node:perf_hooks');
setImmediate(() => console.log('earlier immediate'));
new PerformanceObserver((list, observer) => {
  console.log(list.getEntries().map((entry) => `${entry.name} ${entry.duration}`));
  observer.disconnect();
}).observe({ entryTypes: ['measure'] });
performance.mark('a', { startTime: 2 });
console.log(performance.mark('b', { startTime: 5 }));
performance.measure('a to b', 'a', 'b');
performance.measure('given', { start: 1, duration: 9 });
setImmediate(() => console.log('later immediate'));
performance.clearMarks('a');
console.log(performance.getEntriesByType('mark').length, performance.getEntriesByName('given').length);
const empty = monitorEventLoopDelay();
console.log(empty.min, empty.max, empty.mean, empty.percentile(50), empty.enable(), empty.enable(), empty.disable());
