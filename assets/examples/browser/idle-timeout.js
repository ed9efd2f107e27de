// A busy page is never idle, so give an idle callback a timeout.
requestIdleCallback(function patient() {
  console.log('no timeout:', Math.round(performance.now()), 'ms');
});
requestIdleCallback(function pressed() {
  console.log('timeout 300:', Math.round(performance.now()), 'ms');
}, { timeout: 300 });

onmessage = function busy() {
  const end = performance.now() + 20;
  while (performance.now() < end);
  if (end < 1000) postMessage('', '*');
};
postMessage('', '*');
