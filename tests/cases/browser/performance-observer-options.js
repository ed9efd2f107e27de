// An observer's third argument counts the entries that were dropped, on its first call only.
// @chromium-only
new PerformanceObserver((list, observer, options) => {
  console.log(list.getEntries()[0].name, JSON.stringify(options));
  if (list.getEntriesByName('first').length) performance.mark('second');
}).observe({ type: 'mark' });
performance.mark('first');
